// Class loaders, packages, compression and Unsafe answer as in a JVM, or leave a gap.
// NEEDS: libslf4j-java
// CASE: -cp /usr/share/java/slf4j-api.jar => verified assuming:uninitialised
// CASE: --entry sumsWhileWritten => bug:data-race
// CASE: --entry readsFreedMemory => inconclusive reason:Unsafe
// CASE: --entry asksForSubject => inconclusive reason:subject
// CASE: --entry hostIsLocalhost => bug:assertion
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.sql.Timestamp;
import java.sql.Wrapper;
import java.util.concurrent.Callable;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import javax.security.auth.Subject;
import sun.misc.Unsafe;

public class AnswersOfTheNatives {
    static final class Orphan extends ClassLoader {
        Orphan() {
            super(null);
        }

        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }

        void sign(Class<?> type) {
            setSigners(type, new Object[] {"signer"});
        }
    }

    static final class Task extends Thread {}

    static boolean failsWith(Class<?> kind, Callable<?> action) {
        try {
            action.call();
            return false;
        } catch (Exception | LinkageError e) {
            return kind.isInstance(e);
        }
    }

    static void checkPlatform() throws Exception {
        ClassLoader platform = ClassLoader.getPlatformClassLoader();
        assert Timestamp.class.getClassLoader() == platform && Timestamp.class.getModule().getClassLoader() == platform;
        assert failsWith(ClassNotFoundException.class, () -> Class.forName("java.sql.Timestamp", false, null));
        assert failsWith(ClassNotFoundException.class, () -> new Orphan().loadClass("java.sql.Timestamp"));
        assert Proxy.newProxyInstance(platform, new Class<?>[] {Wrapper.class}, (self, method, arguments) -> "proxy")
                .toString().equals("proxy");

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new Timestamp(1));
        }
        assert new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject().equals(new Timestamp(1));
    }

    static void checkDefinitions() throws Exception {
        byte[] bytes = Task.class.getResourceAsStream("AnswersOfTheNatives$Task.class").readAllBytes();
        Orphan loader = new Orphan();
        Class<?> copy = loader.define(bytes);
        assert copy.getSigners() == null;
        loader.sign(copy);
        assert copy.getSigners()[0].equals("signer");

        String ofString = new String(bytes, StandardCharsets.ISO_8859_1).replace("lang/Thread", "lang/String");
        assert failsWith(LinkageError.class, () -> new Orphan().define(ofString.getBytes(StandardCharsets.ISO_8859_1)));
        assert Class.forName("org.slf4j.Logger").getPackage().getImplementationTitle().equals("slf4j-api");
    }

    static void checkCompression() {
        byte[] text = "-123456789".getBytes(StandardCharsets.US_ASCII);
        CRC32 crc = new CRC32();
        crc.update(text, 1, 9);
        Adler32 adler = new Adler32();
        adler.update(text, 1, 9);
        assert crc.getValue() == 0xcbf43926L && adler.getValue() == 0x091e01deL;

        Deflater deflater = new Deflater();
        deflater.setInput(text);
        deflater.finish();
        byte[] packed = new byte[64];
        int length = deflater.deflate(packed);
        packed[length - 1]++;
        Inflater inflater = new Inflater();
        inflater.setInput(packed, 0, length);
        assert failsWith(DataFormatException.class, () -> inflater.inflate(new byte[64]));
        assert inflater.getTotalIn() == length && inflater.getTotalOut() == text.length;
    }

    static void sumsWhileWritten() throws InterruptedException {
        byte[] buffer = new byte[2];
        Thread writer = new Thread(() -> buffer[1] = 1);
        writer.start();
        new CRC32().update(buffer);
        writer.join();
    }

    static Unsafe unsafe() throws ReflectiveOperationException {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        return (Unsafe) field.get(null);
    }

    static void readsFreedMemory() throws ReflectiveOperationException {
        long address = unsafe().allocateMemory(Long.BYTES);
        unsafe().putLong(address, 1);
        unsafe().freeMemory(address);
        assert unsafe().getLong(address) == 1;
    }

    @SuppressWarnings("removal")
    static void asksForSubject() {
        Subject user = new Subject();
        PrivilegedAction<Subject> ask = () -> Subject.getSubject(AccessController.getContext());
        assert Subject.doAs(user, ask) == user;
    }

    static void hostIsLocalhost() throws Exception {
        assert InetAddress.getLocalHost() == InetAddress.getLoopbackAddress();
    }

    public static void main(String[] args) throws Exception {
        checkPlatform();
        checkDefinitions();
        checkCompression();
        unsafe().freeMemory(unsafe().reallocateMemory(unsafe().allocateMemory(1), 2));
    }
}
