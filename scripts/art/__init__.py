"""Makes every image and sound in `assets/`. Run `python3 -m scripts.art`; it needs Pillow."""
