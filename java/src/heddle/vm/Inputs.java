package heddle.vm;

import heddle.program.Field;
import heddle.program.JavaClass;
import heddle.wire.Event;
import heddle.wire.EventKind;
import heddle.wire.Expr;
import heddle.wire.Gap;
import heddle.wire.GapKind;
import heddle.wire.Op;
import heddle.wire.Trace;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;

/** Makes inputs: primitives, and graphs of objects that grow as the program looks into them, as in CUTE. */
public final class Inputs {
    private static final int CHOICE_WIDTH = 16;

    /** Null unless the machine writes tests. */
    public final TestScript script;
    private final Run run;
    private final List<Obj> objects = new ArrayList<>();

    Inputs(Run run) {
        this.run = run;
        script = run.machine.testedCall == null ? null : new TestScript();
    }

    /** An input of a primitive type, as wide as the JVM holds that type. */
    public Expr primitive(char type, String name) {
        return switch (type) {
            case 'Z' -> widened(Op.ZEXT, next(1, Trace.Style.BOOLEAN, name));
            case 'B' -> widened(Op.SEXT, next(Byte.SIZE, Trace.Style.SIGNED_INTEGER, name));
            case 'C' -> widened(Op.ZEXT, next(Character.SIZE, Trace.Style.UNSIGNED_INTEGER, name));
            case 'S' -> widened(Op.SEXT, next(Short.SIZE, Trace.Style.SIGNED_INTEGER, name));
            case 'F', 'D' -> next(Integer.SIZE * Field.slotsOf(type), Trace.Style.FLOATING, name);
            default -> next(Integer.SIZE * Field.slotsOf(type), Trace.Style.SIGNED_INTEGER, name);
        };
    }

    /** Null if the range is empty: the thread has then stopped. */
    public Expr between(long low, Expr lowExpr, long high, Expr highExpr, String name) {
        Symbols symbols = run.symbols;
        Expr lowest = symbols.of(low, lowExpr, Integer.SIZE);
        Expr highest = symbols.of(high, highExpr, Integer.SIZE);
        if (!symbols.assumeOrStop(symbols.apply(Op.SLE, lowest, highest))) {
            return null;
        }
        return between(lowest, highest, name);
    }

    private Expr between(Expr low, Expr high, String name) {
        long proposed = Expr.signExtend(proposedValue(low.width), low.width);
        boolean isInRange = low.value <= proposed && proposed <= high.value;
        Expr input = add(low.width, isInRange ? proposed : low.value, Trace.Style.SIGNED_INTEGER, name);
        run.symbols.assume(run.symbols.apply(Op.SLE, low, input));
        run.symbols.assume(run.symbols.apply(Op.SLE, input, high));
        return input;
    }

    /** A fresh variable that stands for what a step read. */
    Expr sharedRead(Event step) {
        Trace.Variable variable = new Trace.Variable(step.thread, step.ordinal, Trace.VariableKind.SHARED_READ);
        return run.trace.addInput(variable, Byte.SIZE * step.size, step.before, step.site, "", Trace.Style.SIGNED_INTEGER);
    }

    private Expr widened(Op op, Expr input) {
        return run.symbols.convert(op, Integer.SIZE, input);
    }

    private Expr next(int width, Trace.Style style, String name) {
        return add(width, proposedValue(width), style, name);
    }

    /** What the test says of the running thread's next input. */
    private long proposedValue(int width) {
        return run.test.input(run.current.id, run.current.inputCount, width);
    }

    private Expr add(int width, long value, Trace.Style style, String name) {
        VmThread self = run.current;
        self.noteProgress();
        Trace.Variable variable = new Trace.Variable(self.id, self.inputCount, Trace.VariableKind.INPUT);
        self.inputCount++;
        String shownName = run.test.recording().explain() ? name : "";
        return run.trace.addInput(variable, width, value, self.userSite(), shownName, style);
    }

    /** An array of inputs. */
    public Obj array(JavaClass type, int length, String name) {
        Obj array = run.allocate(type, length);
        if (script != null) {
            script.declare(array);
        }
        for (int i = 0; i < length; i++) {
            fill(array, i, type.component, name + "[" + i + "]", script == null ? null : script.placeOf(array, i));
        }
        return array;
    }

    /**
     * What a deferred reference refers to. Which thread looks first decides what there is to choose from, so
     * with other threads about this is a step, and may have to wait.
     */
    public Obj resolve(Deferred deferred) {
        if (deferred instanceof Deferred.OpaqueText text) {
            run.symbols.noteLostInput("a string that the program looks into");
            return text.bytes();
        }
        Deferred.Input input = (Deferred.Input) deferred;
        if (input.isSettled) {
            return input.target;
        }
        boolean hasStepped = run.perform(Effect.of(EventKind.CALL, PseudoObject.INPUT_GRAPH));
        if (hasStepped && !input.isChosen) {
            input.isChosen = true;
            input.isSettled = run.scheduler.isAlone();
            input.target = choose(input.type, input.name);
            if (script != null) {
                script.assign(input.place, input.target);
            }
        }
        return input.target;
    }

    /** Null, then a new object of each class that fits, then each earlier object that fits. */
    private Obj choose(JavaClass type, String name) {
        List<JavaClass> classes = instantiable(type);
        int limit = run.machine.channel.maxInputObjects();
        if (objects.size() >= limit) {
            run.addGap(Gap.of(GapKind.INPUT_GRAPH_LIMIT, limit));
            classes = List.of();
        }
        List<Obj> earlier = objects.stream().filter(object -> object.type.isSubtypeOf(type)).toList();
        Symbols symbols = run.symbols;
        Expr choice = between(symbols.constant(0, CHOICE_WIDTH),
                symbols.constant(classes.size() + earlier.size(), CHOICE_WIDTH), name + legend(classes, earlier));
        symbols.concretize(choice);
        if (choice.value == 0) {
            return null;
        }
        int chosen = (int) choice.value - 1;
        return chosen < classes.size() ? create(classes.get(chosen), name) : earlier.get(chosen - classes.size());
    }

    /** Says in the input's name what its number means. */
    private String legend(List<JavaClass> classes, List<Obj> earlier) {
        if (!run.test.recording().explain()) {
            return "";
        }
        List<String> meanings = new ArrayList<>(List.of("0: null"));
        classes.forEach(type -> meanings.add(meanings.size() + ": new " + type.simpleName()));
        earlier.forEach(object -> meanings.add(meanings.size() + ": " + object.peer));
        return " (" + String.join(", ", meanings) + ")";
    }

    private List<JavaClass> instantiable(JavaClass type) {
        List<JavaClass> classes = new ArrayList<>();
        if (type.isArray() || type.name.equals("java/lang/Object")) {
            classes.add(type);
        }
        if (type.isArray()) {
            run.addGap(Gap.of(GapKind.INPUT_ARRAY_OF_ONE));
        } else if (type.origin != JavaClass.Origin.USER) {
            run.addGap(Gap.of(GapKind.INPUT_OF_LIBRARY_TYPE, type.toString()));
        }
        for (JavaClass candidate : run.machine.classes.userClasses()) {
            if (!candidate.isSubtypeOf(type) || candidate.is(Opcodes.ACC_ABSTRACT | Opcodes.ACC_INTERFACE)) {
                continue;
            }
            if (hasOnlyOwnFields(candidate)) {
                classes.add(candidate);
            } else {
                run.addGap(Gap.of(GapKind.INPUT_INHERITS_STATE, candidate.toString()));
            }
        }
        return classes;
    }

    /** Arbitrary values in the fields of a library's class would break what that class takes for granted. */
    private static boolean hasOnlyOwnFields(JavaClass type) {
        return type.origin == JavaClass.Origin.USER ? hasOnlyOwnFields(type.superclass) : type.instanceSlots == 0;
    }

    private Obj create(JavaClass type, String name) {
        Obj object = type.isArray() ? array(type, 1, name) : run.allocate(type);
        object.peer = name;
        objects.add(object);
        if (script != null && !type.isArray()) {
            script.declare(object);
        }
        for (JavaClass each = type; each != null; each = each.superclass) {
            for (Field field : each.fields) {
                if (!field.isStatic) {
                    fill(object, field.slot, run.machine.classes.of(field.node.desc), name + "." + field.node.name,
                            script == null ? null : script.placeOf(object, field));
                }
            }
        }
        return object;
    }

    private void fill(Obj object, int slot, JavaClass type, String name, String place) {
        if (!type.isPrimitive()) {
            object.refs[slot] = new Deferred.Input(type, name, place);
        } else {
            Expr input = primitive(type.letter, name);
            object.values[slot] = input.value;
            object.refs[slot] = input;
            if (script != null) {
                script.assign(place, type.letter, input.value);
            }
        }
    }
}
