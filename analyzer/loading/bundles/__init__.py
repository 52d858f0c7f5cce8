"""What each collector writes: its layout, its side files, and where its logs lie."""
