package heddle.models;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Walks the frames that the machine notes for an exception. */
@ModelOf("java.lang.StackWalker")
final class StackWalkerModel {
    /** One of those frames. */
    private record Frame(Throwable stack, int index, boolean showsClass) implements StackWalker.StackFrame {
        @Override
        public String getClassName() {
            return Vm.frameClass(stack, index);
        }

        @Override
        public String getMethodName() {
            return Vm.frameMethod(stack, index);
        }

        @Override
        public Class<?> getDeclaringClass() {
            if (!showsClass) {
                throw new UnsupportedOperationException("No access to RETAIN_CLASS_REFERENCE");
            }
            return Jvm.frameType(stack, index);
        }

        @Override
        public String getDescriptor() {
            return Jvm.frameDescriptor(stack, index);
        }

        @Override
        public MethodType getMethodType() {
            return MethodType.fromMethodDescriptorString(getDescriptor(), getDeclaringClass().getClassLoader());
        }

        @Override
        public int getByteCodeIndex() {
            return -1;
        }

        @Override
        public String getFileName() {
            return Vm.frameFile(stack, index);
        }

        @Override
        public int getLineNumber() {
            return Vm.frameLine(stack, index);
        }

        @Override
        public boolean isNativeMethod() {
            return false;
        }

        @Override
        public StackTraceElement toStackTraceElement() {
            return StackTraceElementModel.ofFrame(stack, index);
        }

        @Override
        public String toString() {
            return toStackTraceElement().toString();
        }
    }

    private boolean retainClassRef;

    native boolean hasOption(StackWalker.Option option);

    public <T> T walk(Function<? super Stream<StackWalker.StackFrame>, ? extends T> function) {
        return function.apply(frames(hasOption(StackWalker.Option.SHOW_REFLECT_FRAMES)
                || hasOption(StackWalker.Option.SHOW_HIDDEN_FRAMES)).stream());
    }

    public void forEach(Consumer<? super StackWalker.StackFrame> action) {
        frames(hasOption(StackWalker.Option.SHOW_REFLECT_FRAMES)).forEach(action);
    }

    public Class<?> getCallerClass() {
        if (!retainClassRef) {
            throw new UnsupportedOperationException("This stack walker does not have RETAIN_CLASS_REFERENCE access");
        }
        List<StackWalker.StackFrame> frames = frames(false);
        if (frames.size() < 2) {
            throw new IllegalCallerException("no caller frame");
        }
        return frames.get(1).getDeclaringClass();
    }

    private List<StackWalker.StackFrame> frames(boolean withReflection) {
        Throwable stack = new Throwable();
        List<StackWalker.StackFrame> frames = new ArrayList<>();
        for (int index = 0; index < Vm.frameCount(stack); index++) {
            Class<?> type = Jvm.frameType(stack, index);
            boolean isReflection = type == Method.class || type == Constructor.class
                    || type.getName().startsWith("jdk.internal.reflect.");
            if (type != StackWalker.class && (withReflection || !isReflection)) {
                frames.add(new Frame(stack, index, retainClassRef));
            }
        }
        return frames;
    }
}
