package heddle.natives;

import heddle.program.Method;
import heddle.vm.Arithmetic;
import heddle.vm.Call;
import heddle.vm.Intrinsic;
import heddle.vm.Obj;
import heddle.wire.Op;
import java.util.Set;
import java.util.SplittableRandom;

/** Boxing, the bits of floats, numbers as text, and the mathematical functions. */
final class NumberNatives {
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
                    Float.toString(Float.intBitsToFloat((int) call.raw(0))), call.ref(0) != null);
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
        if (method.name.equals("sqrt")) {
            return call -> call.give(Double.doubleToRawLongBits(Math.sqrt(Double.longBitsToDouble(call.raw(0)))),
                    call.ref(0) == null ? null : call.run.symbols.convert(Op.FSQRT, Long.SIZE, call.expr(0)));
        }
        if (method.name.equals("random")) {
            return call -> {
                call.run.addReason(InputNatives.RANDOM);
                call.give(Double.doubleToRawLongBits(new SplittableRandom(call.run.freshNumber()).nextDouble()));
            };
        }
        boolean isTranscendental = Set.of("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh",
                "exp", "expm1", "log", "log10", "log1p", "pow", "cbrt", "hypot", "IEEEremainder").contains(method.name);
        return isTranscendental ? NumberNatives::compute : null;
    }

    /** By the same function of the JVM that heddle runs on. */
    private static void compute(Call call) {
        Class<?>[] types = new Class<?>[call.method.argumentSlots / 2];
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            types[i] = double.class;
            arguments[i] = Double.longBitsToDouble(call.raw(2 * i));
            if (call.ref(2 * i) != null) {
                call.run.symbols.concretize(call.method.toString());
            }
        }
        try {
            Class<?> owner = call.method.owner.name.equals("java/lang/Math") ? Math.class : StrictMath.class;
            call.give(Arithmetic.bitsOf((Double) owner.getMethod(call.method.name, types).invoke(null, arguments)));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
