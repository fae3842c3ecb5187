package heddle.vm;

import heddle.program.JavaClass;
import heddle.program.NotFollowed;
import heddle.program.Release;
import heddle.wire.Access;
import heddle.wire.EventKind;
import heddle.wire.MemoryOrder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/**
 * Which class a name stands for, and which classes the program has defined.
 *
 * <p>The JDK's loaders find the classes of {@link Classes}. What else a loader has defined or been asked for is in a list
 * that hangs on the loader, so it is undone with the rest of the heap.
 */
public final class Loaders {
    /** The peer of a link in such a list. An entry is settled if every thread knows of it without a step. */
    private record Entry(JavaClass type, boolean isSettled, Set<VmThread> knownTo) {}

    private static final String CLASS_LOADER = "java/lang/ClassLoader";
    private static final int NEXT_SLOT = 0;

    private final Run run;
    private final Machine machine;

    Loaders(Run run) {
        this.run = run;
        machine = run.machine;
    }

    /** The class that a name means in another's code. The instruction may have to be tried again. */
    public JavaClass resolve(JavaClass from, String name) {
        if (name.startsWith("[")) {
            return machine.classes.arrayOf(resolveDescriptor(from, name.substring(1)));
        }
        for (JavaClass each = from; each != null; each = each.host) {
            if (each.name.equals(name)) {
                return each;
            }
        }
        JavaClass scope = from.scope();
        return scope.definition == null ? machine.classes.named(name) : resolveIn(loaderOf(scope), name);
    }

    public JavaClass resolveDescriptor(JavaClass from, String descriptor) {
        return switch (descriptor.charAt(0)) {
            case 'L' -> resolve(from, descriptor.substring(1, descriptor.length() - 1));
            case '[' -> resolve(from, descriptor);
            default -> machine.classes.of(descriptor);
        };
    }

    private JavaClass resolveIn(Obj loader, String name) {
        boolean isJdks = name.startsWith("java/") || name.startsWith("jdk/internal/") || name.startsWith("heddle/models/");
        if (isJdks || isBuiltIn(loader)) {
            Entry defined = entryIn(isJdks ? null : loader, name);
            return defined != null ? defined.type() : machine.classes.named(name);
        }
        Entry entry = entryIn(loader, name);
        if (entry != null && (entry.isSettled() || entry.knownTo().contains(run.current))) {
            return entry.type();
        }
        throw new Prelude(machine.classes.model("Linker", "load"), loader, machine.strings.intern(name.replace('/', '.')));
    }

    private static boolean isBuiltIn(Obj loader) {
        return loader == null || loader.type.extendsClass("jdk/internal/loader/BuiltinClassLoader");
    }

    /** For a class that the program defined. */
    private Obj loaderOf(JavaClass type) {
        Obj mirror = machine.mirrorOf(type);
        return (Obj) mirror.refs[mirror.slotOf("classLoader")];
    }

    /** The class of that name which the loader knows, or null. It may have to wait. */
    public JavaClass findLoaded(Obj loader, String name) {
        Entry entry = step(loader) ? entryIn(loader, name) : null;
        if (entry == null) {
            return null;
        }
        if (!entry.isSettled()) {
            entry.knownTo().add(run.current);
        }
        return entry.type();
    }

    /** The loader was asked for a class, and gave this one. It may have to wait. */
    public void noteLoaded(Obj loader, JavaClass type) {
        if (findLoaded(loader, type.name) == null && !run.current.isWaiting) {
            add(loader, type);
        }
    }

    /** Null if the thread has to wait. */
    public Obj define(Obj loader, byte[] bytes, JavaClass.Origin origin, JavaClass.Definition definition) {
        ClassReader reader = Release.readerOf(bytes);
        List<JavaClass> supertypes = new ArrayList<>(List.of(resolveIn(loader, reader.getSuperName())));
        if (supertypes.get(0).is(Opcodes.ACC_FINAL | Opcodes.ACC_INTERFACE)) {
            throw new Fault(Fault.Kind.CLASS_CHANGE, "cannot inherit from " + supertypes.get(0));
        }
        for (String name : reader.getInterfaces()) {
            supertypes.add(resolveIn(loader, name));
        }
        if (!definition.isHidden()) {
            boolean isKnown = findLoaded(loader, reader.getClassName()) != null;
            if (run.current.isWaiting) {
                return null;
            }
            if (isKnown) {
                throw new Fault(Fault.Kind.LINKAGE,
                        "attempted duplicate class definition for " + reader.getClassName().replace('/', '.'));
            }
            if (isBuiltIn(loader) && loader != null && machine.classes.findIfLoadable(reader.getClassName()) != null) {
                throw NotFollowed.operation("the definition of a class that is on the class path too");
            }
        }
        JavaClass type = machine.definitions.unused(bytes, origin, definition, supertypes, this::isDefined);
        Obj mirror = machine.mirrorOf(type);
        set(mirror, "isDefined", 1, null);
        set(mirror, "classLoader", 0, loader);
        if (!definition.isHidden()) {
            add(loader, type);
        }
        return mirror;
    }

    private boolean isDefined(JavaClass type) {
        Obj mirror = machine.mirrorOf(type);
        return mirror.values[mirror.slotOf("isDefined")] != 0;
    }

    /** Sets a field of a class that has just been defined. */
    public void set(Obj mirror, String field, long value, Obj ref) {
        run.memory.store(mirror, mirror.slotOf(field), value, ref);
    }

    /** Threads that use the list of a loader of the program's conflict. Returns false if the thread has to wait. */
    private boolean step(Obj loader) {
        if (isBuiltIn(loader)) {
            return true;
        }
        SyncObject list = run.waits.queueOf((Obj) loader.refs[slotOfLoader("package2certs")]);
        return run.perform(Effect.of(EventKind.CALL, Access.WRITE, list).ordered(MemoryOrder.SEQ_CST)
                .acquires(list.clock).releases(list.clock));
    }

    private Entry entryIn(Obj loader, String name) {
        for (Obj link = (Obj) holderOf(loader).refs[listSlotOf(loader)]; link != null; link = (Obj) link.refs[NEXT_SLOT]) {
            if (link.peer instanceof Entry entry && entry.type().name.equals(name)) {
                return entry;
            }
        }
        return null;
    }

    private void add(Obj loader, JavaClass type) {
        boolean isSettled = isBuiltIn(loader) || run.scheduler.isAlone() || loader.isInternal;
        Obj link = run.allocate(machine.classes.named("[Ljava/lang/Object;"), 1);
        link.peer = new Entry(type, isSettled, isSettled ? null : new HashSet<>(Set.of(run.current)));
        link.refs[NEXT_SLOT] = holderOf(loader).refs[listSlotOf(loader)];
        run.memory.store(holderOf(loader), listSlotOf(loader), 0, link);
    }

    /** The list of the boot loader, which is null, is in a static field. */
    private Obj holderOf(Obj loader) {
        return loader != null ? loader : machine.staticsOf(machine.classes.named(CLASS_LOADER));
    }

    private int listSlotOf(Obj loader) {
        return slotOfLoader(loader != null ? "knownClasses" : "bootClasses");
    }

    private int slotOfLoader(String field) {
        return machine.classes.named(CLASS_LOADER).findField(field, null).slot;
    }
}
