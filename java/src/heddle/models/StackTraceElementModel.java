package heddle.models;

/** Describes a frame that the machine noted for an exception. */
@ModelOf("java.lang.StackTraceElement")
final class StackTraceElementModel {
    /** The JDK's bits that keep a loader's name and a module's version out of {@code toString}. */
    private static final byte HIDES_LOADER_AND_VERSION = 0b11;

    private byte format;

    private StackTraceElementModel() {}

    static StackTraceElement ofFrame(Throwable stack, int frame) {
        ClassModel scope = Jvm.scopeOf(Jvm.frameType(stack, frame));
        boolean isOnClassPath = Jvm.isOnClassPath(scope);
        // Asking for the system's loader would make it.
        ClassLoader loader = isOnClassPath ? null : scope.lazyClassLoader();
        String loaderName = loader != null ? loader.getName() : null;
        if (Jvm.isOfPlatform(scope)) {
            loaderName = "platform";
        }
        String module = Jvm.frameModule(stack, frame);
        StackTraceElement element = new StackTraceElement(isOnClassPath ? "app" : loaderName, module,
                module != null ? Vm.hostProperty("java.version") : null, Vm.frameClass(stack, frame),
                Vm.frameMethod(stack, frame), Vm.frameFile(stack, frame), Vm.frameLine(stack, frame));
        if (loader == null || (Object) loader instanceof BuiltinClassLoaderModel) {
            ((StackTraceElementModel) (Object) element).format = HIDES_LOADER_AND_VERSION;
        }
        return element;
    }
}
