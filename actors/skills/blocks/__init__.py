"""Mining, placing and harvesting."""
