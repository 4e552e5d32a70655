"""Has Tiled and Godot themselves load and draw the exports."""
