import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import net.minestom.server.MinecraftServer;

/** What the server has seen, by kind and in order. */
final class Notes {
    /** At 1.21.8 a packet that was rightly read in play may be handled after play has ended. */
    private static final Pattern OWN_RACE =
            Pattern.compile("client\\.play\\.\\w+:CONFIGURATION does not have any default");

    private final Map<String, List<Object>> byKind = new ConcurrentHashMap<>();

    void add(String kind, Object note) {
        byKind.computeIfAbsent(kind, _ -> new CopyOnWriteArrayList<>()).add(note);
    }

    List<Object> of(String kind) {
        return List.copyOf(byKind.getOrDefault(kind, List.of()));
    }

    void clear() {
        byKind.clear();
    }

    /** Every exception is a "problem", and so is every warning: unread bytes are only that. */
    void catchProblems() {
        MinecraftServer.getExceptionManager().setExceptionHandler(e -> add("problem", trace(e)));
        Thread.setDefaultUncaughtExceptionHandler((_, e) -> add("problem", trace(e)));
        Logger.getLogger("").addHandler(new Handler() {
            @Override
            public void publish(LogRecord line) {
                boolean warns = line.getLevel().intValue() >= Level.WARNING.intValue();
                if (warns && !OWN_RACE.matcher(line.getMessage()).find()) {
                    add("problem", line.getMessage());
                }
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        });
    }

    static String trace(Throwable error) {
        var text = new StringWriter();
        error.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
