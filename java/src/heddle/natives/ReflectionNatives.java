package heddle.natives;

import heddle.program.Bytecodes;
import heddle.program.ClassFile;
import heddle.program.Field;
import heddle.program.JavaClass;
import heddle.program.Method;
import heddle.program.Stubs;
import heddle.vm.Call;
import heddle.vm.Exceptions;
import heddle.vm.Frame;
import heddle.vm.Intrinsic;
import heddle.vm.Obj;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.ParameterNode;
import org.objectweb.asm.tree.RecordComponentNode;

/** The members and annotations of classes. A reflected member's {@code slot} is its place in its {@link ClassFile}. */
final class ReflectionNatives implements Opcodes {
    private static final String ANNOTATIONS = "RuntimeVisibleAnnotations";
    private static final String TYPE_ANNOTATIONS = "RuntimeVisibleTypeAnnotations";
    private static final String FIELD = "java/lang/reflect/Field";
    private static final String METHOD = "java/lang/reflect/Method";
    private static final String CONSTRUCTOR = "java/lang/reflect/Constructor";
    /** ASM keeps flags of its own above those of the class file. */
    static final int FILE_FLAGS = 0xffff;
    /** The slot of the index, in the natives of {@code ConstantPool}. */
    private static final int POOL_INDEX = 2;

    private ReflectionNatives() {}

    static Intrinsic ofClass(String name) {
        return switch (name) {
            case "getDeclaredFields0" -> ReflectionNatives::declaredFields;
            case "getDeclaredMethods0" -> call -> declaredMethods(call, METHOD);
            case "getDeclaredConstructors0" -> call -> declaredMethods(call, CONSTRUCTOR);
            case "getRecordComponents0" -> ReflectionNatives::recordComponents;
            case "getGenericSignature0" -> call -> call.give(call.type(0).node.signature);
            case "getRawAnnotations" -> call -> call.give(call.type(0).file().attribute("", ANNOTATIONS));
            case "getRawTypeAnnotations" -> call -> call.give(call.type(0).file().attribute("", TYPE_ANNOTATIONS));
            case "getConstantPool" -> call -> call.give(
                    make(call, "jdk/internal/reflect/ConstantPool").with("constantPoolOop", call.object(0)));
            default -> null;
        };
    }

    /** By the class's simple name and the method's. */
    static Intrinsic find(String name) {
        return switch (name) {
            case "Executable.getParameters0" -> ReflectionNatives::parameters;
            case "Executable.getTypeAnnotationBytes0" -> call -> {
                MethodNode method = declarationOf(call.object(0));
                call.give(ownerOf(call.object(0)).file().attribute(method.name + method.desc, TYPE_ANNOTATIONS));
            };
            case "Field.getTypeAnnotationBytes0" -> call -> {
                FieldNode field = fieldOf(call.object(0)).node;
                call.give(ownerOf(call.object(0)).file().attribute(field.name + field.desc, TYPE_ANNOTATIONS));
            };
            case "ConstantPool.getUTF8At0" -> call -> call.give(
                    call.run.machine.strings.intern(call.type(1).file().utf8At(call.rawInt(POOL_INDEX))));
            case "ConstantPool.getIntAt0", "ConstantPool.getLongAt0", "ConstantPool.getFloatAt0",
                    "ConstantPool.getDoubleAt0" -> call -> call.give(
                    Bytecodes.bitsOf((Number) call.type(1).file().reader.readConst(call.rawInt(POOL_INDEX), null)));
            case "Reflection.getCallerClass" -> call -> call.give(callerClass(call));
            // The JDK's own code makes a proxy for the annotation, which takes as long as a hundred small runs.
            case "Reflection.isCallerSensitive" -> call -> call.give(isCallerSensitive(call.object(0)));
            case "Reflection.getClassAccessFlags" -> call -> call.give(call.type(0).node.access & FILE_FLAGS);
            case "Reflection.areNestMates" -> call -> call.give(
                    ClassNatives.nestHostOf(call, call.type(0)) == ClassNatives.nestHostOf(call, call.type(1)));
            // The JDK never writes a class for a method that is called often.
            case "ReflectionFactory.inflationThreshold" -> call -> call.give(Integer.MAX_VALUE);
            case "ReflectionFactory.useNativeAccessorOnly" -> call -> call.give(true);
            case "ReflectionFactory.useFieldHandleAccessor" -> Intrinsics.NOTHING;
            case "NativeMethodAccessorImpl.invoke0", "DirectMethodHandleAccessor$NativeAccessor.invoke0" ->
                    call -> call.passTo("Reflect", "invoke");
            case "NativeConstructorAccessorImpl.newInstance0",
                    "DirectConstructorHandleAccessor$NativeAccessor.newInstance0" ->
                    call -> call.passTo("Reflect", "construct");
            case "Jvm.call" -> call -> call.passTo(Stubs.reflective(call.run.machine.classes, methodOf(call.object(0))));
            case "Jvm.initialize" -> call -> ClassNatives.initialize(call, call.type(0));
            case "ObjectStreamClass.hasStaticInitializer" -> call -> call.give(call.type(0).initializer() != null);
            default -> null;
        };
    }

    static JavaClass ownerOf(Obj member) {
        return (JavaClass) member.get("clazz").peer;
    }

    static Field fieldOf(Obj reflected) {
        JavaClass owner = ownerOf(reflected);
        FieldNode node = owner.file().node.fields.get((int) reflected.number("slot"));
        return owner.findField(node.name, owner.isJdk() ? null : node.desc);
    }

    static MethodNode declarationOf(Obj reflected) {
        return ownerOf(reflected).file().node.methods.get((int) reflected.number("slot"));
    }

    static Method methodOf(Obj reflected) {
        MethodNode node = declarationOf(reflected);
        return ownerOf(reflected).methods.get(node.name + node.desc);
    }

    private static boolean isCallerSensitive(Obj method) {
        List<AnnotationNode> annotations = declarationOf(method).visibleAnnotations;
        return ownerOf(method).isJdk() && annotations != null
                && annotations.stream().anyMatch(each -> each.desc.equals("Ljdk/internal/reflect/CallerSensitive;"));
    }

    /** The caller of the method that asks, which is the innermost. Reflection and method handles do not count. */
    private static JavaClass callerClass(Call call) {
        Frame frame = call.run.current.frame.caller;
        while (frame != null && Exceptions.isPlumbing(frame.method)) {
            frame = frame.caller;
        }
        return frame == null ? null : frame.method.owner.scope();
    }

    /** The JDK's initialisers run at once, so this never has to wait. */
    static Obj make(Call call, String className) {
        JavaClass type = call.run.machine.classes.named(className);
        call.run.interpreter.calls.ensureInitialized(type);
        return call.run.allocate(type);
    }

    private static Obj member(Call call, String className, String key, String signature) {
        return make(call, className).with("clazz", call.object(0))
                .with("signature", call.run.machine.strings.make(call.run, signature))
                .with("annotations", call.array(call.type(0).file().attribute(key, ANNOTATIONS)));
    }

    private static Obj mirrorOf(Call call, String descriptor) {
        return call.run.machine.mirrorOf(call.run.loaders.resolveDescriptor(call.type(0), descriptor));
    }

    private static boolean isLeftOut(Call call, int access) {
        boolean onlyPublic = call.rawBoolean(1);
        return onlyPublic && (access & ACC_PUBLIC) == 0;
    }

    /** HotSpot lets nothing change such a field. */
    static boolean isTrustedFinal(JavaClass owner, int access) {
        return (access & ACC_FINAL) != 0 && ((access & ACC_STATIC) != 0 || owner.isHidden() || owner.is(ACC_RECORD));
    }

    private static void declaredFields(Call call) {
        List<FieldNode> fields = call.type(0).file().node.fields;
        List<Obj> reflected = new ArrayList<>();
        for (int slot = 0; slot < fields.size(); slot++) {
            FieldNode field = fields.get(slot);
            if (!isLeftOut(call, field.access)) {
                reflected.add(member(call, FIELD, field.name + field.desc, field.signature).with("slot", slot)
                        .with("name", call.run.machine.strings.intern(field.name)).with("type", mirrorOf(call, field.desc))
                        .with("modifiers", field.access & FILE_FLAGS)
                        .with("trustedFinal", isTrustedFinal(call.type(0), field.access) ? 1 : 0));
            }
        }
        call.give(call.array(FIELD, reflected));
    }

    private static void declaredMethods(Call call, String className) {
        List<MethodNode> methods = call.type(0).file().node.methods;
        List<Obj> reflected = new ArrayList<>();
        for (int slot = 0; slot < methods.size(); slot++) {
            MethodNode method = methods.get(slot);
            boolean fits = className.equals(CONSTRUCTOR) ? method.name.equals("<init>") : !method.name.startsWith("<");
            if (fits && !isLeftOut(call, method.access)) {
                reflected.add(executable(call, className, slot));
            }
        }
        call.give(call.array(className, reflected));
    }

    private static Obj executable(Call call, String className, int slot) {
        ClassFile file = call.type(0).file();
        MethodNode method = file.node.methods.get(slot);
        String key = method.name + method.desc;
        List<Obj> parameters = new ArrayList<>();
        for (Type type : Type.getArgumentTypes(method.desc)) {
            parameters.add(mirrorOf(call, type.getDescriptor()));
        }
        List<Obj> exceptions = new ArrayList<>();
        for (String name : method.exceptions) {
            exceptions.add(mirrorOf(call, "L" + name + ";"));
        }
        Obj reflected = member(call, className, key, method.signature).with("slot", slot)
                .with("modifiers", method.access & FILE_FLAGS)
                .with("parameterTypes", call.array("java/lang/Class", parameters))
                .with("exceptionTypes", call.array("java/lang/Class", exceptions))
                .with("parameterAnnotations", call.array(file.attribute(key, "RuntimeVisibleParameterAnnotations")));
        if (className.equals(METHOD)) {
            reflected.with("name", call.run.machine.strings.intern(method.name))
                    .with("returnType", mirrorOf(call, Type.getReturnType(method.desc).getDescriptor()))
                    .with("annotationDefault", call.array(file.attribute(key, "AnnotationDefault")));
        }
        return reflected;
    }

    private static void recordComponents(Call call) {
        String className = "java/lang/reflect/RecordComponent";
        ClassFile file = call.type(0).file();
        List<Obj> reflected = new ArrayList<>();
        for (RecordComponentNode component : Objects.requireNonNullElse(file.node.recordComponents,
                List.<RecordComponentNode>of())) {
            String key = "record " + component.name + component.descriptor;
            Obj made = member(call, className, key, component.signature)
                    .with("name", call.run.machine.strings.intern(component.name))
                    .with("type", mirrorOf(call, component.descriptor))
                    .with("typeAnnotations", call.array(file.attribute(key, TYPE_ANNOTATIONS)));
            for (int slot = 0; slot < file.node.methods.size(); slot++) {
                MethodNode method = file.node.methods.get(slot);
                if (method.name.equals(component.name) && method.desc.equals("()" + component.descriptor)) {
                    made.with("accessor", executable(call, METHOD, slot));
                }
            }
            reflected.add(made);
        }
        call.give(call.array(className, reflected));
    }

    /** Null unless the class was compiled with the names of its parameters. */
    private static void parameters(Call call) {
        String className = "java/lang/reflect/Parameter";
        List<ParameterNode> parameters = declarationOf(call.object(0)).parameters;
        if (parameters == null) {
            return;
        }
        List<Obj> reflected = new ArrayList<>();
        for (ParameterNode parameter : parameters) {
            reflected.add(make(call, className).with("name", call.run.machine.strings.make(call.run, parameter.name))
                    .with("modifiers", parameter.access).with("executable", call.object(0)).with("index", reflected.size()));
        }
        call.give(call.array(className, reflected));
    }
}
