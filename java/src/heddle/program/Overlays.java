package heddle.program;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Lays heddle's models over the JDK's classes. The model of {@code a.b.Name} is {@code heddle.models.NameModel},
 * and its own name stands for the class that it models.
 *
 * <ul>
 * <li>A method with a body replaces the method of that name and descriptor, or is added. So is a static
 *     initialiser, and a method called {@code construct} is a constructor. {@code ownName} is {@code name}.
 * <li>A native method leaves the JDK's method as it is. One called {@code realName} is the JDK's {@code name}.
 * <li>A field is the JDK's field of that name, whatever its type. It is added if there is none.
 * </ul>
 */
final class Overlays {
    /** Of these classes, only what the model names can run. */
    private static final Set<String> CLOSED = Set.of("java/lang/Class", "java/lang/Runtime", "java/lang/System",
            "java/lang/Thread", "java/lang/ThreadGroup", "java/security/AccessController");
    /** The other classes that have a model. */
    private static final Set<String> OPEN = Set.of("heddle/Heddle", "java/lang/AbstractStringBuilder",
            "java/lang/NullPointerException", "java/lang/Object", "java/lang/String", "java/lang/ThreadLocal",
            "java/lang/Throwable", "java/lang/ref/Reference", "java/util/Random", "java/util/concurrent/CountDownLatch",
            "java/util/concurrent/ThreadLocalRandom", "java/util/concurrent/atomic/AtomicIntegerFieldUpdater",
            "java/util/concurrent/atomic/AtomicLongFieldUpdater",
            "java/util/concurrent/atomic/AtomicReferenceFieldUpdater", "java/util/concurrent/locks/LockSupport",
            "java/util/concurrent/locks/ReentrantLock");
    private static final String REAL = "real$";

    /** The class that each model stands for. */
    private final Map<String, String> targets = new HashMap<>();

    Overlays() {
        for (Set<String> names : List.of(CLOSED, OPEN)) {
            for (String name : names) {
                targets.put(modelOf(name), name);
            }
        }
        targets.put("heddle/models/ThreadLocalModel$Values", "java/lang/ThreadLocal$ThreadLocalMap");
    }

    /** Null if the class has no model. */
    static String modelOf(String name) {
        boolean hasOne = CLOSED.contains(name) || OPEN.contains(name);
        return hasOne ? "heddle/models/" + name.substring(name.lastIndexOf('/') + 1) + "Model" : null;
    }

    static boolean isClosed(String name) {
        return CLOSED.contains(name);
    }

    static String originalName(String method) {
        return method.startsWith(REAL) ? method.substring(REAL.length()) : method;
    }

    /** Reads a class of the models' package, with each model's name replaced by its target's. */
    ClassNode read(byte[] bytes) {
        ClassNode node = new ClassNode();
        boolean isOverlay = targets.containsKey(new ClassReader(bytes).getClassName());
        new ClassReader(bytes).accept(new ClassRemapper(node, new SimpleRemapper(targets) {
            @Override
            public String mapMethodName(String owner, String name, String descriptor) {
                if (!targets.containsKey(owner)) {
                    return name;
                }
                return name.equals("construct") ? "<init>" : reprefixed(reprefixed(name, "real", REAL), "own", "");
            }
        }), ClassReader.SKIP_FRAMES | ClassReader.SKIP_DEBUG);
        if (isOverlay) {
            // The constructor that javac insists on. It comes before any {@code construct}.
            node.methods.stream().filter(method -> method.name.equals("<init>")).findFirst()
                    .ifPresent(node.methods::remove);
        }
        return node;
    }

    private static String reprefixed(String name, String from, String to) {
        int rest = from.length();
        boolean hasPrefix = name.startsWith(from) && name.length() > rest && Character.isUpperCase(name.charAt(rest));
        return hasPrefix ? to + Character.toLowerCase(name.charAt(rest)) + name.substring(rest + 1) : name;
    }

    /** Returns the keys of the methods that the model names. */
    static Set<String> apply(ClassNode model, ClassNode target) {
        for (FieldNode field : model.fields) {
            if (target.fields.stream().noneMatch(own -> own.name.equals(field.name))) {
                target.fields.add(field);
            }
        }
        Set<String> named = new HashSet<>();
        List<MethodNode> originals = List.copyOf(target.methods);
        for (MethodNode method : model.methods) {
            named.add(method.name + method.desc);
            MethodNode original = find(originals, originalName(method.name), method.desc);
            if ((method.access & Opcodes.ACC_NATIVE) == 0) {
                target.methods.remove(original);
                target.methods.add(method);
            } else if (original == null) {
                throw new IllegalStateException(target.name + " has no " + method.name + method.desc);
            } else if (method.name.startsWith(REAL)) {
                target.methods.add(new MethodNode(original.access, method.name, method.desc, null, null));
            }
        }
        return named;
    }

    private static MethodNode find(List<MethodNode> methods, String name, String descriptor) {
        for (MethodNode method : methods) {
            if (method.name.equals(name) && method.desc.equals(descriptor)) {
                return method;
            }
        }
        return null;
    }
}
