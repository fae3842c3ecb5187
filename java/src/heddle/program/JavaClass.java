package heddle.program;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InnerClassNode;
import org.objectweb.asm.tree.MethodNode;

/** A loaded class, interface, array type or primitive type. */
public final class JavaClass {
    /** Whose a class is. Only the user's code has sites, and only the JDK's statics outlive a run. */
    public enum Origin { JDK, LIBRARY, USER }

    /** What the program said when it defined a class. A class that is in no other's nest has no nest host. */
    public record Definition(boolean isHidden, JavaClass nestHost) {}

    public final String name;
    /** Its name, and for a class that the program defined, what tells it from others of that name. */
    public String identity;
    /** The class on whose behalf heddle made this one, or null. */
    public JavaClass host;
    /** Null unless the program defined this class, as by {@code ClassLoader.defineClass}. */
    public Definition definition;
    /** Counts from zero, for the machine's own tables. */
    public final int index;
    public final Origin origin;
    public final ClassNode node;
    public final JavaClass superclass;
    public final List<JavaClass> interfaces;
    /** Null unless this is an array type. */
    public final JavaClass component;
    /** {@link Field#REFERENCE}, or a primitive's descriptor. */
    public final char letter;
    public final List<Field> fields = new ArrayList<>();
    public final Map<String, Method> methods = new LinkedHashMap<>();
    public final int instanceSlots;
    /** The first of these slots holds the state of the class's initialisation. */
    public final int staticSlots;
    /** Whether races in its code are benign by design. */
    public final boolean hasBenignRaces;
    /** Whether that is only a guess, so that such a race is a gap. */
    public final boolean hasUnknownSafety;
    /** Whether a race on an array that its code makes or uses counts, in whatever class it happens. */
    public final boolean ownsItsArrays;
    /** {@code ForkJoinPool} hands a task over by a plain write to such an array, with its locking as the fence. */
    public final boolean isTaskQueue;
    /** Whether its code accesses memory as its caller asks, as that of {@code AtomicInteger} does. */
    public final boolean passesAccessesOn;
    /** Whether its plain accesses that race stand for volatile ones. */
    public final boolean synchronisesByRaces;

    /** Whether it is one of {@link JdkCaches}. */
    final boolean isCache;
    /** The class's file, where the bodies that {@link #node} lacks can be read. Null if heddle made the class. */
    ClassReader reader;
    private ClassFile file;
    private Field[] instanceFields;
    JavaClass arrayType;
    private final Map<Method, Method> overriders = new HashMap<>();
    private final Map<String, Field> knownFields = new HashMap<>();

    JavaClass(ClassNode node, int index, Origin origin, JavaClass superclass, List<JavaClass> interfaces,
            JavaClass component, char letter) {
        this.name = node.name;
        identity = name;
        this.node = node;
        this.index = index;
        this.origin = origin;
        this.superclass = superclass;
        this.interfaces = interfaces;
        this.component = component;
        this.letter = letter;
        hasBenignRaces = origin == Origin.JDK && Jdk.hasBenignRaces(name);
        hasUnknownSafety = origin == Origin.JDK && Jdk.hasUnknownSafety(name);
        ownsItsArrays = origin != Origin.JDK || Jdk.isCompressingStream(name);
        isTaskQueue = name.equals("[Ljava/util/concurrent/ForkJoinTask;");
        passesAccessesOn = origin == Origin.JDK && Jdk.passesAccessesOn(name);
        synchronisesByRaces = origin == Origin.JDK && Jdk.synchronisesByRaces(name);
        isCache = origin == Origin.JDK && component == null && JdkCaches.isCacheClass(name);
        int instances = superclass == null ? 0 : superclass.instanceSlots;
        int statics = 1;
        for (FieldNode field : node.fields) {
            if ((field.access & Opcodes.ACC_STATIC) != 0) {
                fields.add(new Field(this, field, statics));
                statics++;
            } else {
                fields.add(new Field(this, field, instances));
                instances++;
            }
        }
        instanceSlots = instances;
        staticSlots = statics;
        for (MethodNode method : node.methods) {
            methods.put(method.name + method.desc, new Method(this, method));
        }
    }

    public boolean is(int flags) {
        return (node.access & flags) != 0;
    }

    public boolean isJdk() {
        return origin == Origin.JDK;
    }

    /** Not so the class of a method reference, which heddle makes for the program and keeps with the JDK's. */
    public boolean isJdkCode() {
        return isJdk() && !is(Opcodes.ACC_SYNTHETIC);
    }

    public boolean isStub() {
        return isJdk() && name.contains(Stubs.MARK);
    }

    /** The class whose loader finds the classes that this one names. */
    public JavaClass scope() {
        if (isArray()) {
            return component.scope();
        }
        return host == null ? this : host.scope();
    }

    /** As {@code Class.isHidden} has it. */
    public boolean isHidden() {
        return host != null || definition != null && definition.isHidden();
    }

    public ClassFile file() {
        if (file == null) {
            file = reader == null ? new ClassFile(node) : new ClassFile(reader);
        }
        return file;
    }

    /** The field that an object of this class has in a slot. */
    public Field fieldAt(int slot) {
        if (instanceFields == null) {
            instanceFields = new Field[instanceSlots];
            for (JavaClass each = this; each != null; each = each.superclass) {
                for (Field field : each.fields) {
                    if (!field.isStatic) {
                        instanceFields[field.slot] = field;
                    }
                }
            }
        }
        return instanceFields[slot];
    }

    public boolean isPrimitive() {
        return letter != Field.REFERENCE;
    }

    public boolean isArray() {
        return component != null;
    }

    public String descriptor() {
        if (isPrimitive()) {
            return String.valueOf(letter);
        }
        return isArray() ? name : "L" + name + ";";
    }

    public boolean isSubtypeOf(JavaClass other) {
        if (this == other) {
            return true;
        }
        if (isArray() && other.isArray()) {
            return !component.isPrimitive() && component.isSubtypeOf(other.component);
        }
        if (other.is(Opcodes.ACC_INTERFACE)) {
            for (JavaClass each : interfaces) {
                if (each.isSubtypeOf(other)) {
                    return true;
                }
            }
        }
        return superclass != null && superclass.isSubtypeOf(other);
    }

    public boolean extendsClass(String other) {
        return name.equals(other) || superclass != null && superclass.extendsClass(other);
    }

    /** Resolves as JVMS 5.4.3.2 does; a null descriptor fits any. Null if there is none. */
    public Field findField(String fieldName, String descriptor) {
        for (Field field : fields) {
            if (field.node.name.equals(fieldName) && (descriptor == null || field.node.desc.equals(descriptor))) {
                return field;
            }
        }
        for (JavaClass each : interfaces) {
            Field field = each.findField(fieldName, descriptor);
            if (field != null) {
                return field;
            }
        }
        return superclass == null ? null : superclass.findField(fieldName, descriptor);
    }

    /** A field that heddle knows by its name. One of the JDK's comes first, since a subclass may use the name too. */
    public Field knownField(String fieldName) {
        Field field = knownFields.get(fieldName);
        if (field == null) {
            field = isJdk() || superclass == null ? null : superclass.knownField(fieldName);
            field = field != null ? field : findField(fieldName, null);
            knownFields.put(fieldName, field);
        }
        return field;
    }

    /** Resolves as JVMS 5.4.3.3 does. Null if there is none. */
    public Method findMethod(String key) {
        for (JavaClass each = this; each != null; each = each.superclass) {
            Method method = each.methods.get(key);
            if (method != null) {
                return method;
            }
        }
        return findInInterfaces(key);
    }

    /** What a virtual call of {@code declared} runs on an object of this class (JVMS 5.4.6). */
    public Method select(Method declared) {
        Method chosen = overriders.get(declared);
        if (chosen == null) {
            chosen = findOverrider(declared);
            if (chosen == null) {
                chosen = findInInterfaces(declared.key);
            }
            overriders.put(declared, chosen);
        }
        return chosen;
    }

    private Method findOverrider(Method declared) {
        Method inherited = superclass == null ? null : superclass.findOverrider(declared);
        Method own = methods.get(declared.key);
        boolean overrides = own != null && !own.is(Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE)
                && (canOverride(declared) || inherited != null && canOverride(inherited));
        return overrides ? own : inherited;
    }

    private boolean canOverride(Method method) {
        return method.is(Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED) || packageName().equals(method.owner.packageName());
    }

    /** A maximally specific method, with a body if there is such a one. */
    private Method findInInterfaces(String key) {
        List<Method> candidates = new ArrayList<>();
        collectFromInterfaces(key, candidates);
        Method best = null;
        for (Method method : candidates) {
            boolean isHidden = false;
            for (Method other : candidates) {
                isHidden |= other != method && other.owner.isSubtypeOf(method.owner);
            }
            if (!isHidden && (best == null || best.is(Opcodes.ACC_ABSTRACT))) {
                best = method;
            }
        }
        return best;
    }

    private void collectFromInterfaces(String key, List<Method> found) {
        for (JavaClass each : interfaces) {
            Method method = each.methods.get(key);
            if (method != null && !method.is(Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE)) {
                found.add(method);
            }
            each.collectFromInterfaces(key, found);
        }
        if (superclass != null) {
            superclass.collectFromInterfaces(key, found);
        }
    }

    /** A method such as {@code VarHandle.get}, with the descriptor that one call gives it. Null for any other name. */
    public Method polymorphic(String methodName, String descriptor, Method caller, int position) {
        if (!name.equals("java/lang/invoke/MethodHandle") && !name.equals("java/lang/invoke/VarHandle")) {
            return null;
        }
        for (MethodNode declared : node.methods) {
            if (declared.name.equals(methodName) && (declared.access & Opcodes.ACC_NATIVE) != 0) {
                int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_NATIVE | declared.access & Opcodes.ACC_STATIC;
                Method method = new Method(this, new MethodNode(access, methodName, descriptor, null, null));
                method.caller = caller;
                method.place = caller.placeAt(position);
                return method;
            }
        }
        return null;
    }

    /** The classes that are initialised before this one (JVMS 5.5). */
    public List<JavaClass> initializedFirst() {
        List<JavaClass> first = new ArrayList<>();
        if (superclass != null && !is(Opcodes.ACC_INTERFACE)) {
            first.add(superclass);
            collectInterfacesWithCode(first);
        }
        return first;
    }

    private void collectInterfacesWithCode(List<JavaClass> found) {
        for (JavaClass each : interfaces) {
            each.collectInterfacesWithCode(found);
            for (Method method : each.methods.values()) {
                if (!method.is(Opcodes.ACC_ABSTRACT | Opcodes.ACC_STATIC) && !found.contains(each)) {
                    found.add(each);
                }
            }
        }
    }

    /** The static initialiser, or null. */
    public Method initializer() {
        return methods.get("<clinit>()V");
    }

    public String packageName() {
        return name.substring(0, Math.max(name.lastIndexOf('/'), 0));
    }

    /** As {@code Class.getSimpleName} has it. */
    public String simpleName() {
        if (isArray()) {
            return component.simpleName() + "[]";
        }
        for (InnerClassNode inner : node.innerClasses) {
            if (inner.name.equals(name)) {
                return inner.innerName == null ? "" : inner.innerName;
            }
        }
        return name.substring(name.lastIndexOf('/') + 1);
    }

    /** Most of the JDK's methods never run, so each is parsed only when it does. */
    MethodNode bodyOf(Method method) {
        if (method.node.instructions.size() > 0) {
            return method.node;
        }
        String original = Overlays.originalName(method.name);
        reader.accept(new ClassVisitor(Opcodes.ASM9) {
            @Override
            public MethodVisitor visitMethod(int access, String called, String desc, String signature, String[] thrown) {
                return called.equals(original) && desc.equals(method.descriptor) ? method.node : null;
            }
        }, ClassReader.SKIP_FRAMES);
        Overlays.readLazily(this, method.node);
        return method.node;
    }

    @Override
    public String toString() {
        return name.replace('/', '.');
    }
}
