#include <cstdio>

int square(int number);

int main() { std::printf("7 squared is %d\n", square(7)); }
