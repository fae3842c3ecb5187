package heddle;

import heddle.debug.Debugger;
import heddle.junit.Discovery;
import heddle.natives.Intrinsics;
import heddle.natives.OneWorker;
import heddle.program.Bundle;
import heddle.program.Classes;
import heddle.program.Method;
import heddle.program.Release;
import heddle.vm.Machine;
import heddle.wire.Channel;
import heddle.wire.Event;
import heddle.wire.ProgramMap;
import heddle.wire.Test;
import heddle.wire.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The JVM runner: {@code Server CHANNEL PROGRAM ARGUMENT...} runs the engine's tests until the engine is done. */
public final class Server {
    /** The symbol under which the map lists each test, as src/runner/java/java.hpp has it. */
    private static final String TEST_SYMBOL = "heddle.test";
    /** Tells the engine that the entry was found. */
    private static final String ENTRY_SYMBOL = "__heddle_entry";
    /** Tells it that the entry is a JUnit test. */
    private static final String TEST_ENTRY_SYMBOL = "heddle.test-entry";
    private static final String WRITE_TEST = "--heddle-write-test";
    /** As src/runner/java/java.cpp has it. It comes before the program's own arguments. */
    private static final String ONE_WORKER = "--heddle-one-worker";

    private Server() {}

    public static void main(String[] arguments) {
        try {
            serve(new Channel(arguments[0]), Bundle.read(Path.of(arguments[1])),
                    List.of(arguments).subList(2, arguments.length));
        } catch (IOException | RuntimeException | Error e) {
            Builder.exitWith(e);
        }
    }

    private static void serve(Channel channel, Bundle bundle, List<String> allArguments) throws IOException {
        Release.requireSupported();
        boolean hasOneWorker = allArguments.indexOf(ONE_WORKER) == 0;
        List<String> arguments = allArguments.subList(hasOneWorker ? 1 : 0, allArguments.size());
        if (bundle.lacksTests) {
            addTests(bundle);
        }
        Classes classes = new Classes(bundle);
        ProgramMap map = classes.mapUserCode();
        addEntries(map, new Entries(classes, bundle), bundle.entry);
        Machine machine = new Machine(classes, channel, hasOneWorker ? OneWorker::find : Intrinsics::find);
        machine.testedCall = arguments.contains(WRITE_TEST) ? Start.testedCall(classes, bundle) : null;
        byte[] greeting = map.encode();
        // One JVM can serve the searches of many tests.
        for (List<String> words = arguments; words != null; words = channel.nextArguments()) {
            machine.beginSearch(firstSiteOf(Start.entryOf(classes, bundle, words)));
            serveSearch(machine, Start.write(classes, bundle, words), greeting);
        }
    }

    private static void addTests(Bundle bundle) throws IOException {
        Libraries libraries = new Libraries();
        bundle.classPath.forEach(entry -> libraries.add(Path.of(entry)));
        libraries.complete(bundle, Path.of(""));
        Classes classes = new Classes(bundle);
        classes.loadUserClasses();
        Discovery.addTests(bundle, classes);
    }

    private static void serveSearch(Machine machine, Method start, byte[] greeting) throws IOException {
        Channel channel = machine.channel;
        Integer port = Integer.getInteger("heddle.debug");
        Debugger debugger = port == null ? null : new Debugger(machine, port);
        channel.greet(greeting);
        for (Test test = channel.awaitTest(); test != null; test = channel.awaitTest()) {
            Trace trace = machine.run(test, start);
            if (debugger != null) {
                // The first run has initialised the JDK's classes, so this one never has to start over.
                machine.observer = debugger;
                trace = machine.run(test, start);
                debugger.close();
            }
            channel.answer(trace);
        }
    }

    /** Lists the entry in the map, or if the bundle names none, each JUnit test. */
    private static void addEntries(ProgramMap map, Entries entries, String name) {
        if (!name.isEmpty()) {
            Entries.Entry entry = entries.find(name);
            map.addFunction(name, ENTRY_SYMBOL, firstSiteOf(entry));
            if (entry.test() != null) {
                map.addFunction(name, TEST_ENTRY_SYMBOL, firstSiteOf(entry));
            }
            return;
        }
        for (Entries.Entry test : entries.tests()) {
            map.addFunction(test.toString(), TEST_SYMBOL, firstSiteOf(test));
        }
    }

    private static int firstSiteOf(Entries.Entry entry) {
        Method method = entry.method();
        boolean hasCode = method != null && method.node.instructions.size() > 0;
        return hasCode ? method.code().instructions()[0].site : Event.NO_SITE;
    }
}
