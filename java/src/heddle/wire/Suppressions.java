package heddle.wire;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;

/** Reads {@code wire::Suppressions}. A suppression goes by a number, which is never {@link #NONE}. */
public final class Suppressions {
    public static final int NONE = 0;

    private static final Member ANYWHERE = Layout.member("SuppressedSite.anywhere");
    private static final Member INNERMOST = Layout.member("SuppressedSite.innermost");

    private final WireList sites;
    private final WireList text;

    Suppressions(FileChannel file) throws IOException {
        sites = new WireList(file, "suppressions.sites");
        text = new WireList(file, "suppressions.text");
    }

    public boolean isEmpty() {
        return sites.size() == 0;
    }

    /** One for the races of an access that has this stack, innermost first. */
    public int forStack(int[] stack) {
        for (int site : stack) {
            if (forSite(site) != NONE) {
                return forSite(site);
            }
        }
        return stack.length == 0 ? NONE : at(stack[0], INNERMOST);
    }

    /** One that matches the site, which may be that of a field. */
    public int forSite(int site) {
        return at(site, ANYWHERE);
    }

    private int at(int site, Member scope) {
        return site < sites.size() ? scope.getInt(sites.bytes, sites.positionOf(site)) : NONE;
    }

    /** As the user wrote it. */
    public String textOf(int suppression) {
        int start = text.positionOf(suppression);
        int length = 0;
        while (text.bytes.get(start + length) != 0) {
            length++;
        }
        byte[] bytes = new byte[length];
        text.bytes.get(start, bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
