package heddle.program;

import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Checks the names and descriptors of a class file (JVMS 4.3), which ASM reads without looking at them. */
final class Descriptors {
    private static final int MALFORMED = -1;

    private Descriptors() {}

    static boolean areWellFormed(ClassNode node) {
        boolean isSound = node.name != null && node.superName != null && !node.interfaces.contains(null);
        for (FieldNode field : node.fields) {
            isSound &= field.name != null && isOfField(field.desc);
        }
        for (MethodNode method : node.methods) {
            isSound &= method.name != null && isOfMethod(method.desc);
            for (AbstractInsnNode instruction : method.instructions) {
                isSound &= isWellFormed(instruction);
            }
        }
        return isSound;
    }

    private static boolean isWellFormed(AbstractInsnNode instruction) {
        if (instruction instanceof FieldInsnNode field) {
            return isOfField(field.desc);
        }
        if (instruction instanceof MethodInsnNode call) {
            return isOfMethod(call.desc);
        }
        return !(instruction instanceof InvokeDynamicInsnNode site) || isOfMethod(site.desc);
    }

    private static boolean isOfField(String descriptor) {
        return descriptor != null && endOfType(descriptor, 0) == descriptor.length();
    }

    private static boolean isOfMethod(String descriptor) {
        if (descriptor == null || !descriptor.startsWith("(")) {
            return false;
        }
        int at = 1;
        while (at != MALFORMED && !descriptor.startsWith(")", at)) {
            at = endOfType(descriptor, at);
        }
        if (at == MALFORMED) {
            return false;
        }
        String result = descriptor.substring(at + 1);
        return result.equals("V") || isOfField(result);
    }

    private static int endOfType(String descriptor, int start) {
        int at = start;
        while (descriptor.startsWith("[", at)) {
            at++;
        }
        if (descriptor.startsWith("L", at)) {
            int semicolon = descriptor.indexOf(';', at);
            return semicolon > at + 1 ? semicolon + 1 : MALFORMED;
        }
        return at < descriptor.length() && "ZBCSIJFD".indexOf(descriptor.charAt(at)) >= 0 ? at + 1 : MALFORMED;
    }
}
