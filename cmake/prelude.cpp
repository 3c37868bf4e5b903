// Carries the precompiled headers that Layers.cmake names.
