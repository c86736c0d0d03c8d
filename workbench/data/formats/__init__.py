"""One reader for each family of file formats. Each gives `Record`s and knows nothing of their meaning."""
