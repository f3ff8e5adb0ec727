import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.serializer.legacy.LegacyComponentSerializer;
import net.kyori.adventure.text.serializer.plain.PlainTextComponentSerializer;

/** Text with the ampersand colour codes of plugins' config files. */
final class Legacy {
    static Component text(String coded) {
        return LegacyComponentSerializer.legacyAmpersand().deserialize(coded);
    }

    static String plain(Component text) {
        return PlainTextComponentSerializer.plainText().serialize(text);
    }
}
