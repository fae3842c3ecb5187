package heddle.models;

import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/** The natives that {@code natives.UnsafeNatives} leaves to be written in Java. */
@ModelOf("jdk.internal.misc.Unsafe")
final class UnsafeModel {
    public void throwException(Throwable exception) throws Throwable {
        throw exception;
    }

    public void unpark(Object thread) {
        LockSupport.unpark((Thread) thread);
    }

    public void park(boolean isAbsolute, long time) {
        if (isAbsolute) {
            LockSupport.parkUntil(time);
        } else {
            LockSupport.parkNanos(time == 0 ? Vm.FOR_EVER : time);
        }
    }

    public Class<?> defineClass0(String name, byte[] bytes, int start, int length, ClassLoader loader,
            ProtectionDomain domain) {
        return ClassLoaderModel.defineClass1(loader, name, bytes, start, length, domain, null);
    }

    private long allocateMemory0(long size) {
        noteUninitialised();
        return NativeBlocks.add(new byte[(int) Math.min(size, Integer.MAX_VALUE)]);
    }

    private long reallocateMemory0(long address, long size) {
        noteUninitialised();
        return NativeBlocks.add(Arrays.copyOf(NativeBlocks.free(address), (int) Math.min(size, Integer.MAX_VALUE)));
    }

    private void freeMemory0(long address) {
        NativeBlocks.free(address);
    }

    /** New memory holds zeros here, and anything in a JVM. The JDK itself never relies on what it holds. */
    private static void noteUninitialised() {
        if (Jvm.isInside("sun/misc/Unsafe")) {
            Jvm.noteUninitialised();
        }
    }

    private void setMemory0(Object base, long offset, long count, byte value) {
        byte[] bytes = new byte[(int) count];
        if (value != 0) {
            Arrays.fill(bytes, value);
        }
        RawMemory.copy(bytes, RawMemory.FIRST_OFFSET, base, offset, count);
    }

    private void copyMemory0(Object source, long sourceOffset, Object target, long targetOffset, long count) {
        RawMemory.copy(source, sourceOffset, target, targetOffset, count);
    }

    private void copySwapMemory0(Object source, long sourceOffset, Object target, long targetOffset, long count, long size) {
        for (long done = 0; done < count; done += size) {
            long bits = Long.reverseBytes(RawMemory.get(source, sourceOffset + done, (int) size));
            RawMemory.put(target, targetOffset + done, (int) size, bits >>> Byte.SIZE * (Long.BYTES - size));
        }
    }
}
