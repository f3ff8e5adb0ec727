import net.kyori.adventure.bossbar.BossBar;
import net.kyori.adventure.title.Title;
import net.minestom.server.entity.Player;
import net.minestom.server.scoreboard.Sidebar;
import net.minestom.server.timer.TaskSchedule;

/** What is drawn over the world. In the game, the action bar and the boss bar change every tick. */
final class Hud {
    private static final int ROUND_TICKS = 12_000;

    private final Sidebar hub = sidebar("&e&lEXAMPLE", "Lobby: &a#1", "", "&eplay.example.net");
    private final Sidebar game = sidebar("&a&lGEM RUSH", "Map: &aQuarry", "", "Gems: &a0/20");
    private final BossBar advert = bar("&eDouble coins this weekend!");

    void show(Player player) {
        hub.addViewer(player);
        player.showBossBar(advert);
        player.sendPlayerListHeaderAndFooter(
                Legacy.text("&bYou are playing on\n&e&lEXAMPLE NETWORK"),
                Legacy.text("&aRanks at &cstore.example.net"));
        player.showTitle(Title.title(Legacy.text("&6Welcome"), Legacy.text(player.getUsername())));
    }

    void enterGame(Player player) {
        hub.removeViewer(player);
        game.addViewer(player);
        player.hideBossBar(advert);
        var round = bar("&bRound 1");
        player.showBossBar(round);
        player.showTitle(Title.title(Legacy.text("&a&lGEM RUSH"), Legacy.text("&7Read the rules")));
        long start = player.getAliveTicks();
        player.scheduler().buildTask(() -> {
            long left = Math.max(0, ROUND_TICKS - (player.getAliveTicks() - start));
            round.progress((float) left / ROUND_TICKS);
            player.sendActionBar(Legacy.text("&eTime left: &f" + left / 20.0 + "s"));
        }).repeat(TaskSchedule.nextTick()).schedule();
    }

    private static BossBar bar(String name) {
        return BossBar.bossBar(Legacy.text(name), 1, BossBar.Color.BLUE, BossBar.Overlay.PROGRESS);
    }

    private static Sidebar sidebar(String title, String... lines) {
        var sidebar = new Sidebar(Legacy.text(title));
        for (int i = 0; i < lines.length; i++) {
            sidebar.createLine(new Sidebar.ScoreboardLine("line" + i,
                    Legacy.text(lines[i]), lines.length - i, Sidebar.NumberFormat.blank()));
        }
        return sidebar;
    }
}
