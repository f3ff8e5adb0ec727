import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import net.minestom.server.Auth;
import net.minestom.server.MinecraftServer;

/** The harness's world as a server jar: server.properties, --universe, and `stop` on stdin. */
public final class Dedicated {
    public static void main(String[] arguments) throws IOException {
        var properties = new Properties();
        try (var file = Files.newBufferedReader(Path.of("server.properties"))) {
            properties.load(file);
        }
        var universe = arguments[List.of(arguments).indexOf("--universe") + 1];
        var world = Files.createDirectories(Path.of(universe, properties.getProperty("level-name")));
        var server = MinecraftServer.init(new Auth.Offline());
        var notes = new Notes();
        new Guest(new Level(notes), notes);
        int port = Integer.parseInt(properties.getProperty("server-port"));
        server.start(properties.getProperty("server-ip"), port);
        System.out.println("[Server thread/INFO]: Done (0.1s)! For help, type \"help\"");

        var console = new BufferedReader(new InputStreamReader(System.in));
        if ("stop".equals(console.readLine())) {
            Files.writeString(world.resolve("saved"), properties.getProperty("level-seed", ""));
        }
        System.exit(0);
    }
}
