package heddle.models;

/** None can be installed, but libraries make one to see the classes on the stack. */
@ModelOf("java.lang.SecurityManager")
class SecurityManagerModel {
    // The JDK would look for the root of the thread groups, and list the packages of the boot layer.
    private static ThreadGroup rootGroup = ThreadGroupModel.SYSTEM;

    protected Class<?>[] getClassContext() {
        Throwable stack = new Throwable();
        // The innermost frame is this method's.
        Class<?>[] classes = new Class<?>[Vm.frameCount(stack) - 1];
        for (int i = 0; i < classes.length; i++) {
            classes[i] = Jvm.frameType(stack, i + 1);
        }
        return classes;
    }
}
