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
import net.minestom.server.Auth;
import net.minestom.server.MinecraftServer;

/**
 * A Minestom server on loopback, for every release in releases.py. It prints "ready PORT", answers
 * each line of JSON on stdin with one on stdout, and exits when stdin ends.
 */
public final class Harness {
    private final Map<String, Function<JsonObject, Object>> commands = new HashMap<>();

    private Harness(Notes notes) {
        var level = new Level(notes);
        var guest = new Guest(level, notes);
        var chest = new Chest(guest, notes);
        var parade = new Parade(level, guest);

        commands.put("notes", request -> notes.of(request.get("kind").getAsString()));
        commands.put("block", level::block);
        commands.put("blocks", level::blocks);
        commands.put("player", _ -> guest.describe());
        commands.put("materials", _ -> Chest.materials());
        commands.put("components", _ -> Chest.components());
        commands.put("chest", chest::open);
        commands.put("contents", _ -> chest.contents());
        commands.put("entities", _ -> parade.entities());
        commands.put("particles", _ -> parade.particles());
        commands.put("conditions", _ -> parade.conditions());

        action("forget", _ -> notes.clear());
        action("operators", _ -> Operators.appoint());
        action("fill", level::fill);
        action("stock", chest::stock);
        action("cancel_click", chest::cancelClick);
        action("give", chest::give);
        action("teleport", guest::teleport);
        action("game_mode", guest::setGameMode);
        action("pack", _ -> guest.offerPack());
        action("reconfigure", _ -> guest.reconfigure());
        action("transfer", guest::transfer);
        action("decorate", _ -> parade.decorate());
    }

    private void action(String name, Consumer<JsonObject> act) {
        commands.put(name, request -> {
            act.accept(request);
            return true;
        });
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

    public static void main(String[] arguments) throws IOException {
        var out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        System.setOut(System.err);
        System.setProperty("minestom.accept-transfers", "true");
        boolean online = System.getProperty("minestom.auth.url") != null;
        var server = MinecraftServer.init(online ? new Auth.Online() : new Auth.Offline());
        var notes = new Notes();
        notes.catchProblems();
        var harness = new Harness(notes);
        server.start("127.0.0.1", 0);
        out.println("ready " + MinecraftServer.getServer().getPort());

        var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var gson = new Gson();
        for (String line; (line = in.readLine()) != null; ) {
            out.println(gson.toJson(harness.reply(JsonParser.parseString(line).getAsJsonObject())));
        }
        System.exit(0);
    }
}
