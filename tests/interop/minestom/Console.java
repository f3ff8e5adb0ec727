import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import net.minestom.server.MinecraftServer;

/**
 * Runs a server on loopback for launcher.py. It prints "ready PORT", answers each line of JSON on
 * stdin with one on stdout, and exits when stdin ends.
 */
final class Console {
    final Notes notes = new Notes();
    private final PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    private final Map<String, Function<JsonObject, Object>> commands = new HashMap<>();

    /** Before Minestom starts, so that nothing else is printed on stdout. */
    Console() {
        System.setOut(System.err);
        question("notes", request -> notes.of(request.get("kind").getAsString()));
    }

    void question(String name, Function<JsonObject, Object> answer) {
        commands.put(name, answer);
    }

    void action(String name, Consumer<JsonObject> act) {
        commands.put(name, request -> {
            act.accept(request);
            return true;
        });
    }

    void serve(MinecraftServer server) throws IOException {
        notes.catchProblems();
        server.start("127.0.0.1", 0);
        out.println("ready " + MinecraftServer.getServer().getPort());

        var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var gson = new Gson();
        for (String line; (line = in.readLine()) != null; ) {
            out.println(gson.toJson(reply(JsonParser.parseString(line).getAsJsonObject())));
        }
        System.exit(0);
    }

    /** Commands run between ticks, so that each sees one moment. */
    private Map<String, Object> reply(JsonObject request) {
        var command = commands.get(request.get("do").getAsString());
        if (command == null) return Map.of("error", "no such command: " + request);
        var nextTick = MinecraftServer.getSchedulerManager();
        try {
            var answer = CompletableFuture.supplyAsync(
                    () -> command.apply(request), nextTick::scheduleNextTick).join();
            return answer == null ? Map.of() : Map.of("answer", answer);
        } catch (CompletionException failure) {
            return Map.of("error", Notes.trace(failure.getCause()));
        }
    }
}
