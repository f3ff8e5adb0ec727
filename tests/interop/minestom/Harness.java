import java.io.IOException;
import net.minestom.server.Auth;
import net.minestom.server.MinecraftServer;

/** A Minestom server whose scenes the tests set, for every release in releases.py. */
public final class Harness {
    private static void setUp(Console console, Notes notes) {
        var level = new Level(notes);
        var guest = new Guest(level, notes);
        var chest = new Chest(guest, notes);
        var parade = new Parade(level, guest);

        console.question("block", level::block);
        console.question("blocks", level::blocks);
        console.question("player", _ -> guest.describe());
        console.question("materials", _ -> Chest.materials());
        console.question("components", _ -> Chest.components());
        console.question("chest", chest::open);
        console.question("contents", _ -> chest.contents());
        console.question("entities", _ -> parade.entities());
        console.question("particles", _ -> parade.particles());
        console.question("conditions", _ -> parade.conditions());

        console.action("forget", _ -> notes.clear());
        console.action("operators", _ -> Operators.appoint());
        console.action("fill", level::fill);
        console.action("stock", chest::stock);
        console.action("cancel_click", chest::cancelClick);
        console.action("give", chest::give);
        console.action("teleport", guest::teleport);
        console.action("game_mode", guest::setGameMode);
        console.action("pack", _ -> guest.offerPack());
        console.action("reconfigure", _ -> guest.reconfigure());
        console.action("transfer", guest::transfer);
        console.action("recipes", _ -> Cookbook.publish());
        console.action("decorate", _ -> parade.decorate());
    }

    public static void main(String[] arguments) throws IOException {
        var console = new Console();
        System.setProperty("minestom.accept-transfers", "true");
        boolean online = System.getProperty("minestom.auth.url") != null;
        var server = MinecraftServer.init(online ? new Auth.Online() : new Auth.Offline());
        setUp(console, console.notes);
        console.serve(server);
    }
}
