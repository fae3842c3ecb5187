package heddle.models;

import java.lang.reflect.Executable;
import java.security.ProtectionDomain;

/** What the models of classes, loaders and memory can ask of the machine, beside {@link Vm}. */
final class Jvm {
    private Jvm() {}

    // Reflection.
    static native Object call(Executable target, Object receiver, Object[] arguments) throws Throwable;
    static native Class<?> initialize(Class<?> type);
    static native boolean isCalledByJdk();
    static native boolean isInside(String className);
    static native Class<?> frameType(Object exception, int frame);
    static native String frameDescriptor(Object exception, int frame);
    static native String frameModule(Object exception, int frame);
    static native boolean overridesPrinting(Object exception);

    // Classes. The JDK's loaders find a class by findClass, and any loader knows those that it has defined or loaded.
    static native Class<?> findClass(String name);
    static native Class<?> findLoaded(Object loader, String name);
    static native void noteLoaded(Object loader, Class<?> type);
    static native Class<?> defineByLoader(ClassLoader loader, String name, byte[] bytes, int start, int length,
            ProtectionDomain domain, String source);
    static native Class<?> defineByLookup(ClassLoader loader, Class<?> lookup, String name, byte[] bytes, int start,
            int length, ProtectionDomain domain, boolean initialize, int flags, Object data);
    static native ClassModel scopeOf(Object type);
    static native boolean isOnClassPath(Object type);
    static native boolean isOfPlatform(Object typeOrModule);

    // Resources. A root is the URL of a jar, a folder or a module.
    static native String[] rootsWith(String name);
    static native byte[] readResource(String root, String name);
    static native boolean hasManifest(Object type);
    static native String packageAttribute(Object type, String name);
    static native boolean isSigned(Object type);

    // The JDK's modules.
    static native Module moduleWith(String packageName);
    static native String[] moduleNames();
    static native Module moduleNamed(String name);
    static native boolean isJdkModule(Object module);
    static native boolean grants(Object module, String packageName, Object other, boolean opens);
    static native String[] providersOf(String service);

    // Raw memory.
    static native long addressOf(byte[] bytes);
    static native int elementBytes(Object array);
    static native void noteUninitialised();

    // Files. Those of this machine are only ever read. A status is a mode, a size, and when the file was last
    // written and was made.
    static native void useFiles(Disk disk, boolean changes);
    static native void noteSortedListing();
    static native long[] hostStatus(String path);
    static native String hostLink(String path);
    static native String[] hostNames(String folder);
    static native byte[] hostBytes(String path, long position, int length);

    // Checksums.
    static native int crc32(int sum, byte[] bytes);
    static native int adler32(int sum, byte[] bytes);

    // Compression. A call that changes a stream takes its state, and gives the next.
    static native Object zipOpen(boolean inflates, boolean isRaw, int level);
    static native Object zipRun(Object state, byte[] input, int room, int flush, int parameters);
    static native Object zipReset(Object state);
    static native Object zipDictionary(Object state, byte[] dictionary);
    static native byte[] zipOutput(Object state);
    static native String zipError(Object state);
    static native long zipResult(Object state);
    static native int zipAdler(Object state);

    // The surroundings.
    static native void noteSurroundings();
    static native String localName();
    static native String localAddress();
    static native String[] variableNames();
    static native void noteProperty(String key, boolean isWrite);
    static native void noteShutdownHook();
}
