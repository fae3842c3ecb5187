package heddle.natives;

import heddle.program.Method;
import heddle.vm.Call;
import heddle.vm.Intrinsic;
import heddle.vm.Obj;
import heddle.wire.Expr;
import heddle.wire.Op;
import java.util.Set;
import java.util.SplittableRandom;

/** Boxing, the bits of floats, numbers as text, and the mathematical functions. */
final class NumberNatives {
    private static final Set<String> TRANSCENDENTAL = Set.of("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh",
            "cosh", "tanh", "exp", "expm1", "log", "log10", "log1p", "pow", "cbrt", "hypot", "IEEEremainder");
    private static final int SLOTS_PER_DOUBLE = 2;

    private NumberNatives() {}

    static Intrinsic ofBox(Method method) {
        return switch (method.key) {
            case "valueOf(B)Ljava/lang/Byte;", "valueOf(S)Ljava/lang/Short;", "valueOf(C)Ljava/lang/Character;",
                    "valueOf(I)Ljava/lang/Integer;", "valueOf(J)Ljava/lang/Long;" -> NumberNatives::box;
            case "floatToRawIntBits(F)I", "intBitsToFloat(I)F", "doubleToRawLongBits(D)J", "longBitsToDouble(J)D" ->
                    call -> call.give(call.raw(0), call.ref(0));
            case "toString(I)Ljava/lang/String;", "toString(J)Ljava/lang/String;" ->
                    call -> TextNatives.give(call, Long.toString(call.raw(0)), call.ref(0) != null);
            case "toString(F)Ljava/lang/String;" -> call -> TextNatives.give(call,
                    Float.toString(Float.intBitsToFloat(call.rawInt(0))), call.ref(0) != null);
            case "toString(D)Ljava/lang/String;" -> call -> TextNatives.give(call,
                    Double.toString(Double.longBitsToDouble(call.raw(0))), call.ref(0) != null);
            default -> null;
        };
    }

    /** The JDK's own code would look a small value up in its cache, and so make a path of each. */
    private static void box(Call call) {
        if (call.ref(0) == null) {
            call.passTo(call.method);
            return;
        }
        Obj box = call.run.allocate(call.method.owner);
        box.values[box.slotOf("value")] = call.raw(0);
        box.refs[box.slotOf("value")] = call.ref(0);
        box.isSymbolicBox = true;
        call.give(box);
    }

    static Intrinsic ofMath(Method method) {
        return switch (method.name) {
            case "sqrt" -> NumberNatives::squareRoot;
            case "random" -> NumberNatives::random;
            default -> TRANSCENDENTAL.contains(method.name) ? NumberNatives::compute : null;
        };
    }

    private static void squareRoot(Call call) {
        double root = Math.sqrt(Double.longBitsToDouble(call.raw(0)));
        Expr expr = call.ref(0) == null ? null : call.run.symbols.convert(Op.FSQRT, Long.SIZE, call.expr(0));
        call.give(Double.doubleToRawLongBits(root), expr);
    }

    private static void random(Call call) {
        GapNatives.noteRandom(call);
        double number = new SplittableRandom(call.run.freshNumber()).nextDouble();
        call.give(Double.doubleToRawLongBits(number));
    }

    /** Calls the same function of the JVM that heddle runs on. */
    private static void compute(Call call) {
        Class<?>[] types = new Class<?>[call.method.argumentSlots / SLOTS_PER_DOUBLE];
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            types[i] = double.class;
            arguments[i] = Double.longBitsToDouble(call.raw(SLOTS_PER_DOUBLE * i));
            if (call.ref(SLOTS_PER_DOUBLE * i) != null) {
                call.run.symbols.noteLostInput(call.method.toString());
            }
        }
        try {
            Class<?> owner = call.method.owner.name.equals("java/lang/Math") ? Math.class : StrictMath.class;
            double result = (Double) owner.getMethod(call.method.name, types).invoke(null, arguments);
            call.give(Double.doubleToRawLongBits(result));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
