"""From a file in any format to one Page. `formats.read_page` is the way in."""
