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
    public enum Kind {
        BLOCK, BRANCH, CALL, LOAD, STORE, ATOMIC, ARITHMETIC, OBJECT;

        final byte code = Layout.code("SiteKind", this);
    }

    /** A line of the user's code. */
    public record Line(String file, int number, String function) {}

    /** A place in the program. */
    public static final class Site {
        public final int id;
        public final Kind kind;
        public final int line;
        public int block;
        public String name = "";
        public String resultName = "";
        public final List<Integer> successors = new ArrayList<>();
        public final List<Integer> statements = new ArrayList<>();

        Site(int id, Kind kind, int line) {
            this.id = id;
            this.kind = kind;
            this.line = line;
        }
    }

    /** What a block does, as {@code Fact::Kind} has it. */
    public enum Deed {
        READ, WRITE, SIDE, LOCK, UNLOCK, DISPATCH, OFFER, START;

        final byte code = Layout.code("Fact::Kind", this);
    }

    /** For the static analyses of guided search. The value is from {@code low} to {@code high}. */
    public record Fact(Deed deed, int block, int line, String key, Collection<String> uses, long low, long high,
            boolean isAtomic) {}

    private record Routine(String name, String symbol, int entry) {}

    private static final int FORMAT = 1;

    private final List<Site> sites = new ArrayList<>();
    private final List<Line> lines = new ArrayList<>();
    private final List<Routine> routines = new ArrayList<>();
    private final List<Fact> facts = new ArrayList<>();
    private final Map<String, Integer> strings = new LinkedHashMap<>();
    private ByteArrayOutputStream out;

    public int addLine(Line line) {
        lines.add(line);
        return lines.size() - 1;
    }

    public Site addSite(Kind kind, int line) {
        Site site = new Site(sites.size() + 1, kind, line);
        sites.add(site);
        return site;
    }

    public Site site(int id) {
        return sites.get(id - 1);
    }

    public void addFunction(String name, String symbol, int entry) {
        routines.add(new Routine(name, symbol, entry));
    }

    public void addFact(Fact fact) {
        facts.add(fact);
    }

    public byte[] encode() {
        out = new ByteArrayOutputStream();
        list(lines, this::line);
        list(sites, this::record);
        list(routines, routine -> {
            text(routine.name());
            text(routine.symbol());
            number(routine.entry());
        });
        list(facts, this::fact);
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

    private void line(Line line) {
        text(line.file());
        number(line.number());
        number(0);
        text(line.function());
        number(1);
    }

    private void record(Site site) {
        number(site.kind.code);
        number(site.block);
        numbers(site.successors);
        text(site.name);
        text(site.resultName);
        numbers(List.of(site.line));
        numbers(site.statements);
    }

    private void fact(Fact fact) {
        number(fact.deed().code);
        number(fact.block());
        number(fact.line());
        text(fact.key());
        list(fact.uses(), this::text);
        number(fact.low());
        number(fact.high());
        number(fact.isAtomic() ? 1 : 0);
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

    private void number(long value) {
        long rest = value;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            out.write((int) rest | 0x80);
        }
        out.write((int) rest);
    }
}
