package heddle.vm;

import heddle.program.Classes;
import heddle.program.Decoder;
import heddle.program.Field;
import heddle.program.JavaClass;
import heddle.program.Method;
import heddle.program.NotFollowed;
import heddle.wire.Channel;
import heddle.wire.Outcome;
import heddle.wire.Test;
import heddle.wire.Trace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * What outlives runs: the classes, and the heap that the JDK's static initialisers built.
 *
 * <p>Such an initialiser runs once, outside any run and on the heap as no run has left it. A run saves each of
 * these lasting objects before it first writes to it, and puts it back as it ends. The program's own
 * initialisers run again in every run, as part of it.
 */
public final class Machine {
    /** Thrown when an initialiser has changed what the current run may have seen already. */
    private static final class Restart extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** What the machine keeps for a class. */
    static final class State {
        Obj statics;
        Obj mirror;
        /** Whether each run initialises it, or else whether it is ready for good. */
        boolean isPerRun;
        boolean isReady;
        NotFollowed failure;
    }

    // A witness holds addresses of 47 bits. The threads' regions lie below these.
    private static final long CLASS_REGIONS = 1L << 46;
    private static final long CONSTANTS = 1L << 45;
    private static final int INITIALIZER_STEPS = 1 << 20;

    public final Classes classes;
    public final Channel channel;
    public final Strings strings;
    /** Told of each instruction of the user's before it runs, and of the failure. */
    public Observer observer;
    /** If it is set, a run's output is instead a {@link TestScript} that ends in this call. */
    public String testedCall;
    final Function<Method, Intrinsic> intrinsics;
    /** The blocks that the engine has been told of. */
    final BitSet covered = new BitSet();
    /** The maker of constants, which belong to no initialiser. */
    final Run constants;
    private final List<Obj> touched = new ArrayList<>();
    private final Map<String, Obj> singletons = new HashMap<>();
    private State[] states = new State[256];
    private int initializers;
    private boolean hasChanged;

    public Machine(Classes classes, Channel channel, Function<Method, Intrinsic> intrinsics) {
        this.classes = classes;
        this.channel = channel;
        this.intrinsics = intrinsics;
        strings = new Strings(this);
        constants = new Run(this, new Test(), true);
        prepare(classes.named("java/lang/String"));
        prepare(classes.named("java/lang/System"));
    }

    /** Runs a test, from a static method that takes nothing. */
    public Trace run(Test test, Method start) {
        while (true) {
            try {
                Trace trace = new Run(this, test, false).perform(start, 1L << Lifetimes.REGION_BITS);
                if (!test.fullCoverage) {
                    trace.covered.andNot(covered);
                }
                covered.or(trace.covered);
                return trace;
            } catch (Restart expected) {
                hasChanged = false;
            } finally {
                rewind();
            }
        }
    }

    State stateOf(JavaClass type) {
        State state = type.index < states.length ? states[type.index] : null;
        return state != null ? state : addState(type);
    }

    private State addState(JavaClass type) {
        State state = new State();
        Method initializer = type.initializer();
        state.isPerRun = !type.isJdk() && initializer != null && !Decoder.onlySetsConstants(initializer);
        for (JavaClass first : type.initializedFirst()) {
            state.isPerRun |= stateOf(first).isPerRun;
        }
        if (type.index >= states.length) {
            states = Arrays.copyOf(states, 2 * type.index);
        }
        states[type.index] = state;
        return state;
    }

    public Obj staticsOf(JavaClass type) {
        State state = stateOf(type);
        if (state.statics == null) {
            state.statics = new Obj(type, type.staticSlots, regionOf(type), constants);
            for (Field field : type.fields) {
                Object value = field.isStatic ? field.node.value : null;
                if (value instanceof String text) {
                    state.statics.refs[field.slot] = strings.intern(text);
                } else if (value instanceof Number number) {
                    state.statics.values[field.slot] = Arithmetic.bitsOf(number);
                }
            }
        }
        return state.statics;
    }

    public Obj mirrorOf(JavaClass type) {
        if (type == null) {
            return null;
        }
        State state = stateOf(type);
        if (state.mirror == null) {
            JavaClass mirrors = classes.named("java/lang/Class");
            state.mirror = constant(mirrors, mirrors.instanceSlots, "class " + type.name);
            state.mirror.peer = type;
        }
        return state.mirror;
    }

    /** The one object of a class whose own code never runs. */
    public Obj singleton(String type) {
        return singletons.computeIfAbsent(type,
                name -> constant(classes.named(name), classes.named(name).instanceSlots, "the " + name));
    }

    /** A lasting object whose address depends on its name alone. */
    Obj constant(JavaClass type, int slots, String name) {
        Obj object = new Obj(type, slots, CONSTANTS | hashOf(name) >>> 32 << 13, constants);
        object.isFrozen = true;
        return object;
    }

    private static long regionOf(JavaClass type) {
        return CLASS_REGIONS | hashOf(type.name) >>> 38 << 20;
    }

    private static long hashOf(String name) {
        long hash = 0;
        for (int i = 0; i < name.length(); i++) {
            hash = mix(hash + name.charAt(i) + 1);
        }
        return hash;
    }

    public static long mix(long value) {
        long bits = (value ^ value >>> 30) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ bits >>> 27) * 0x94d049bb133111ebL;
        return bits ^ bits >>> 31;
    }

    /** Initialises, for good, a class that runs do not. */
    void prepare(JavaClass type) {
        State state = stateOf(type);
        if (state.failure != null) {
            throw state.failure;
        }
        if (state.isReady) {
            return;
        }
        state.isReady = true;
        if (initializers++ == 0) {
            touched.forEach(Machine::swapContents);
        }
        try {
            type.initializedFirst().forEach(this::prepare);
            runInitializer(type);
        } catch (NotFollowed failure) {
            state.isReady = false;
            state.failure = failure;
            throw failure;
        } finally {
            if (--initializers == 0) {
                touched.forEach(Machine::swapContents);
            }
        }
        if (initializers == 0 && hasChanged && constants.hasBegun) {
            throw new Restart();
        }
    }

    private void runInitializer(JavaClass type) {
        Method initializer = type.initializer();
        if (initializer == null || initializer.isForbidden) {
            return;
        }
        Test test = new Test();
        test.maxSteps = INITIALIZER_STEPS;
        Run run = new Run(this, test, true);
        run.statics = staticsOf(type);
        Trace trace = run.perform(initializer, regionOf(type) + Obj.sizeOf(type.staticSlots));
        if (trace.outcome != Outcome.EXITED) {
            throw new NotFollowed(trace.caveats.isEmpty() ? "heddle cannot initialise " + type
                    : trace.caveats.get(trace.caveats.size() - 1).message() + " (to initialise " + type + ")");
        }
    }

    /** Call before a run writes to an object that has a maker. */
    void beforeWrite(Run run, Obj object) {
        if (run.isInitializer) {
            hasChanged |= object.maker != run && object != run.statics;
        } else if (object.savedValues == null) {
            object.savedValues = object.values.clone();
            object.savedRefs = object.refs.clone();
            touch(object);
        }
    }

    /** Call before a run attaches anything to an object. */
    void touch(Obj object) {
        if (object.maker != null && !object.isTouched) {
            object.isTouched = true;
            touched.add(object);
        }
    }

    private static void swapContents(Obj object) {
        if (object.savedValues != null) {
            long[] values = object.values;
            Object[] refs = object.refs;
            object.values = object.savedValues;
            object.refs = object.savedRefs;
            object.savedValues = values;
            object.savedRefs = refs;
        }
    }

    private void rewind() {
        for (Obj object : touched) {
            swapContents(object);
            object.savedValues = null;
            object.savedRefs = null;
            object.cells = null;
            object.monitor = null;
            object.queue = null;
            object.isTouched = false;
        }
        touched.clear();
    }
}
