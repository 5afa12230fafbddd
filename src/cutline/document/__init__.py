"""From a Page and its Results to one typed tree, which every writer reads. `assembly.assemble` is the way in."""
