package heddle.natives;

import heddle.program.Bundle;
import heddle.program.JavaClass;
import heddle.program.JdkModules;
import heddle.program.NotFollowed;
import heddle.program.Release;
import heddle.program.UserError;
import heddle.vm.Call;
import heddle.vm.Fault;
import heddle.vm.Intrinsic;
import heddle.vm.Obj;
import java.nio.ByteBuffer;
import java.util.jar.Attributes;
import java.util.jar.Manifest;
import org.objectweb.asm.ClassReader;

/** Finds and defines classes, and finds resources and the JDK's modules. */
final class LoaderNatives {
    // The flags of defineClass0.
    private static final int NESTMATE = 1;
    private static final int HIDDEN = 2;
    // The slots of the parameters of defineClass1. Those of defineClass0 have a lookup class after the loader.
    private static final int LOADER = 0;
    private static final int NAME = 1;
    private static final int BYTES = 2;
    private static final int DOMAIN = 5;
    private static final int SOURCE = 6;
    // The rest of those of defineClass0.
    private static final int LOOKUP = 1;
    private static final int FLAGS = 8;
    private static final int DATA = 9;

    private LoaderNatives() {}

    /** By the class's simple name and the method's. */
    static Intrinsic find(String name) {
        return switch (name) {
            case "Jvm.defineByLoader" -> LoaderNatives::defineByLoader;
            case "Jvm.defineByLookup" -> LoaderNatives::defineByLookup;
            case "Jvm.findLoaded" -> call -> call.give(call.run.loaders.findLoaded(call.nullable(0), internalName(call, 1)));
            case "Jvm.noteLoaded" -> call -> call.run.loaders.noteLoaded(call.object(0), call.type(1));
            case "Jvm.findClass" -> LoaderNatives::findClass;
            case "Jvm.scopeOf" -> call -> call.give(call.type(0).scope());
            case "Jvm.isOnClassPath" -> call -> call.give(isOnClassPath(call.type(0)));
            case "Jvm.isOfPlatform" -> LoaderNatives::isOfPlatform;
            case "Jvm.hasManifest" -> call -> call.give(manifestOf(call) != null);
            case "Jvm.packageAttribute" -> LoaderNatives::packageAttribute;
            case "Jvm.isSigned" -> LoaderNatives::isSigned;
            case "Jvm.rootsWith" -> call -> call.giveTexts(call.run.machine.classes.classPath.rootsWith(call.text(0)));
            case "Jvm.readResource" ->
                    call -> call.give(call.run.machine.classes.classPath.read(call.text(0), call.text(1)));
            case "Jvm.moduleWith" -> call -> call.give(moduleNamed(call, JdkModules.ownerOf(call.text(0))));
            case "Jvm.moduleNamed" -> call -> call.give(moduleNamed(call, call.text(0)));
            case "Jvm.isJdkModule" -> call -> call.give(call.object(0).peer != null);
            case "Jvm.grants" -> call -> call.give(JdkModules.grants((String) call.object(0).peer, call.text(1),
                    (String) call.object(2).peer, call.rawBoolean(3)));
            case "Jvm.providersOf" -> call -> call.giveTexts(JdkModules.providersOf(call.text(0)));
            case "BootLoader.getSystemPackageLocation" -> call -> {
                String module = JdkModules.ownerOf(call.text(0));
                call.give(module == null ? null : "jrt:/" + module);
            };
            case "Module.addReads0", "Module.addExports0", "Module.addExportsToAll0", "Module.addExportsToAllUnnamed0",
                    "BootLoader.setBootLoaderUnnamedModule0" -> Intrinsics.NOTHING;
            default -> null;
        };
    }

    private static String internalName(Call call, int slot) {
        return call.text(slot).replace('.', '/');
    }

    private static boolean isOnClassPath(JavaClass type) {
        return type.definition == null && (!type.isJdk() || type.packageName().equals("heddle"));
    }

    /** Null unless the class is the JDK's. */
    static String jdkModuleOf(JavaClass type) {
        return type.isJdk() ? JdkModules.ownerOf(type.packageName()) : null;
    }

    /** For a class or a module. */
    private static void isOfPlatform(Call call) {
        Object peer = call.object(0).peer;
        call.give(JdkModules.isOfPlatform(peer instanceof JavaClass type ? jdkModuleOf(type.scope()) : (String) peer));
    }

    private static Manifest manifestOf(Call call) {
        return call.run.machine.classes.classPath.manifestOf(call.type(0).scope());
    }

    /** The package's own section of the manifest goes first. */
    private static void packageAttribute(Call call) {
        Manifest manifest = manifestOf(call);
        Attributes own = manifest.getAttributes(call.type(0).scope().packageName() + "/");
        String value = own == null ? null : own.getValue(call.text(1));
        call.give(value != null ? value : manifest.getMainAttributes().getValue(call.text(1)));
    }

    /** Signing gives each file a section with its digest. */
    private static void isSigned(Call call) {
        Manifest manifest = manifestOf(call);
        Attributes own = manifest == null ? null : manifest.getAttributes(call.type(0).scope().name + ".class");
        call.give(own != null && own.keySet().stream().anyMatch(key -> key.toString().endsWith("-Digest")));
    }

    private static void findClass(Call call) {
        String name = internalName(call, 0);
        boolean isName = !name.isEmpty() && !call.text(0).contains("/") && name.indexOf('[') < 0 && name.indexOf(0) < 0;
        if (isName && !name.startsWith("heddle/models/")) {
            try {
                call.give(call.run.machine.classes.find(name));
            } catch (NotFollowed lacksSupertype) {
                throw new Fault(Fault.Kind.NO_CLASS, lacksSupertype.gap.subject().replace('.', '/'));
            }
        }
    }

    private static Obj moduleNamed(Call call, String name) {
        if (JdkModules.named(name) == null) {
            return null;
        }
        call.run.interpreter.calls.ensureInitialized(call.run.machine.classes.named("java/lang/Module"));
        Obj module = call.run.machine.constant("java/lang/Module", name);
        if (module.peer == null) {
            module.peer = name;
            module.with("name", call.run.machine.strings.intern(name));
        }
        return module;
    }

    private static void defineByLoader(Call call) {
        boolean isProxy = call.nullable(SOURCE) != null && call.text(SOURCE).equals("__dynamic_proxy__");
        call.give(define(call, 0, isProxy, new JavaClass.Definition(false, null)));
    }

    private static void defineByLookup(Call call) {
        int flags = call.rawInt(FLAGS);
        JavaClass nestHost = (flags & NESTMATE) != 0 ? ClassNatives.nestHostOf(call, call.type(LOOKUP)) : null;
        Obj mirror = define(call, 1, false, new JavaClass.Definition((flags & HIDDEN) != 0, nestHost));
        if (mirror != null) {
            call.run.loaders.set(mirror, "classData", 0, call.nullable(DATA));
        }
        call.give(mirror);
    }

    /** The parameters from the name on are {@code shift} slots further up than in {@code defineClass1}. */
    private static Obj define(Call call, int shift, boolean isProxy, JavaClass.Definition definition) {
        int at = BYTES + shift;
        byte[] bytes = call.bytes(at, call.rawInt(at + 1), call.rawInt(at + 2));
        String name = nameIn(bytes);
        if (call.nullable(NAME + shift) != null && !definition.isHidden()
                && !internalName(call, NAME + shift).equals(name)) {
            throw new Fault(Fault.Kind.NO_CLASS, internalName(call, NAME + shift) + " (wrong name: " + name + ")");
        }
        boolean isJdks = isProxy || call.nullable(LOADER) == null || name.startsWith("jdk/internal/reflect/")
                || name.startsWith("sun/reflect/misc/")
                || definition.isHidden() && (name.contains("$$Lambda") || name.contains("$$InjectedInvoker"));
        Obj mirror;
        try {
            mirror = call.run.loaders.define(call.nullable(LOADER), bytes,
                    isJdks ? JavaClass.Origin.JDK : JavaClass.Origin.LIBRARY, definition);
        } catch (UserError damage) {
            throw NotFollowed.operation("the definition of a class where " + damage.getMessage());
        }
        if (mirror != null) {
            call.run.loaders.set(mirror, "domain", 0, call.nullable(DOMAIN + shift));
        }
        return mirror;
    }

    private static String nameIn(byte[] bytes) {
        try {
            ClassReader reader = Release.readerOf(bytes);
            reader.getInterfaces();
            if (Bundle.isClassFile(ByteBuffer.wrap(bytes)) && reader.getSuperName() != null) {
                return reader.getClassName();
            }
        } catch (IndexOutOfBoundsException | IllegalArgumentException | NegativeArraySizeException e) {
            // ASM trusts every length and index in the file.
            throw new Fault(Fault.Kind.CLASS_FORMAT, "Truncated class file");
        }
        throw new Fault(Fault.Kind.CLASS_FORMAT, "Incompatible magic value");
    }
}
