int run();

int main() { return run() == 42 ? 0 : 1; }
