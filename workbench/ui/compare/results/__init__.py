"""What a comparison finds: the verdict, tables and charts."""
