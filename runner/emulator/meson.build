emulator = declare_dependency()
