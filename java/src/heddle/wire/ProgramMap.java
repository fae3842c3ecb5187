package heddle.wire;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The program's map, and its encoding as src/trace/program_map.cpp gives it. */
public final class ProgramMap {
    /** What happens at a site. */
    public enum SiteKind {
        BLOCK, BRANCH, CALL, LOAD, STORE, ATOMIC, ARITHMETIC, OBJECT;

        final int code = Layout.code("SiteKind", this);
    }

    /** A line of the user's code. */
    public record Line(String file, int number, String function) {}

    /** A place in the program. */
    public static final class Site {
        public final int id;
        public final SiteKind kind;
        public final int line;
        public int block;
        public String name = "";
        public String resultName = "";
        public final List<Integer> successors = new ArrayList<>();
        public final List<Integer> statements = new ArrayList<>();

        Site(int id, SiteKind kind, int line) {
            this.id = id;
            this.kind = kind;
            this.line = line;
        }
    }

    /** What a block does, as {@code Fact::Kind} has it. */
    public enum FactKind {
        READ, WRITE, SIDE, LOCK, UNLOCK, DISPATCH, OFFER, START;

        final int code = Layout.code("Fact::Kind", this);
    }

    /** For the static analyses of guided search. The value is from {@code low} to {@code high}. */
    public record Fact(FactKind kind, int block, int line, String key, Collection<String> uses, long low, long high,
            boolean isAtomic) {}

    private record FunctionEntry(String name, String symbol, int entry) {}

    private static final int FORMAT = 1;
    private static final int NO_COLUMN = 0;
    // Numbers are in LEB128.
    private static final int BITS_PER_BYTE = 7;
    private static final int MORE_BYTES = 0x80;

    private final List<Site> sites = new ArrayList<>();
    private final List<Line> lines = new ArrayList<>();
    private final List<FunctionEntry> functions = new ArrayList<>();
    private final List<Fact> facts = new ArrayList<>();
    private final Map<String, Integer> strings = new LinkedHashMap<>();
    private ByteArrayOutputStream out;

    public int addLine(Line line) {
        lines.add(line);
        return lines.size() - 1;
    }

    public Site addSite(SiteKind kind, int line) {
        Site site = new Site(sites.size() + 1, kind, line);
        sites.add(site);
        return site;
    }

    public Site site(int id) {
        return sites.get(id - 1);
    }

    public void addFunction(String name, String symbol, int entry) {
        functions.add(new FunctionEntry(name, symbol, entry));
    }

    public void addFact(Fact fact) {
        facts.add(fact);
    }

    public byte[] encode() {
        out = new ByteArrayOutputStream();
        list(lines, this::putLine);
        list(sites, this::putSite);
        list(functions, function -> {
            text(function.name());
            text(function.symbol());
            number(function.entry());
        });
        list(facts, this::putFact);
        // The table of strings comes first, but is complete only now.
        byte[] body = out.toByteArray();
        out.reset();
        number(FORMAT);
        list(strings.keySet(), string -> {
            byte[] bytes = string.getBytes(StandardCharsets.UTF_8);
            number(bytes.length);
            out.writeBytes(bytes);
        });
        out.writeBytes(body);
        return out.toByteArray();
    }

    private void putLine(Line line) {
        text(line.file());
        number(line.number());
        number(NO_COLUMN);
        text(line.function());
        // The line is the user's own.
        flag(true);
    }

    private void putSite(Site site) {
        number(site.kind.code);
        number(site.block);
        numbers(site.successors);
        text(site.name);
        text(site.resultName);
        numbers(List.of(site.line));
        numbers(site.statements);
    }

    private void putFact(Fact fact) {
        number(fact.kind().code);
        number(fact.block());
        number(fact.line());
        text(fact.key());
        list(fact.uses(), this::text);
        number(fact.low());
        number(fact.high());
        flag(fact.isAtomic());
    }

    private void numbers(List<Integer> values) {
        list(values, value -> number(value));
    }

    private <T> void list(Collection<T> items, Consumer<T> each) {
        number(items.size());
        items.forEach(each);
    }

    private void text(String text) {
        strings.putIfAbsent(text, strings.size());
        number(strings.get(text));
    }

    private void flag(boolean truth) {
        number(truth ? 1 : 0);
    }

    private void number(long value) {
        long rest = value;
        for (; rest >>> BITS_PER_BYTE != 0; rest >>>= BITS_PER_BYTE) {
            out.write((int) rest | MORE_BYTES);
        }
        out.write((int) rest);
    }
}
