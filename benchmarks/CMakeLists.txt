mvtkit_add_subdirectories()
