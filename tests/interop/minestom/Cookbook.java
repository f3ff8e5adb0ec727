import java.util.List;
import net.kyori.adventure.text.Component;
import net.minestom.server.MinecraftServer;
import net.minestom.server.component.DataComponents;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.recipe.Recipe;
import net.minestom.server.recipe.RecipeBookCategory;
import net.minestom.server.recipe.display.RecipeDisplay;
import net.minestom.server.recipe.display.SlotDisplay;
import net.minestom.server.registry.TagKey;

/** Recipes of a server's own, one of each kind that has a display. */
final class Cookbook implements Recipe {
    static void publish() {
        MinecraftServer.getRecipeManager().addRecipe(new Cookbook());
        MinecraftServer.getConnectionManager().getOnlinePlayers().forEach(p -> p.refreshRecipes());
    }

    private static SlotDisplay of(Material material) {
        return new SlotDisplay.Item(material);
    }

    @Override
    public RecipeBookCategory recipeBookCategory() {
        return RecipeBookCategory.CRAFTING_MISC;
    }

    @Override
    public List<RecipeDisplay> createRecipeDisplays() {
        var name = Component.text("Magic Wand");
        var wand = ItemStack.of(Material.STICK, 2).with(DataComponents.ITEM_NAME, name);
        var coals = new SlotDisplay.Tag(TagKey.ofHash("#minecraft:coals"));
        var milk = new SlotDisplay.WithRemainder(of(Material.MILK_BUCKET), of(Material.BUCKET));
        var either = new SlotDisplay.Composite(List.of(of(Material.BONE), of(Material.STICK)));
        var table = of(Material.CRAFTING_TABLE);
        return List.of(
                new RecipeDisplay.Stonecutter(
                        of(Material.DIRT), of(Material.MUD), of(Material.STONECUTTER)),
                new RecipeDisplay.CraftingShaped(
                        2, 2, List.of(coals, SlotDisplay.Empty.INSTANCE, either, milk),
                        new SlotDisplay.ItemStack(wand), table),
                new RecipeDisplay.CraftingShapeless(List.of(coals), of(Material.ELYTRA), table),
                new RecipeDisplay.Furnace(
                        of(Material.ROTTEN_FLESH), SlotDisplay.AnyFuel.INSTANCE,
                        of(Material.LEATHER), of(Material.SMOKER), 70, 0.25f),
                new RecipeDisplay.Smithing(
                        of(Material.PAPER), either, of(Material.DIAMOND), of(Material.TRIDENT),
                        of(Material.SMITHING_TABLE)));
    }
}
