// Spends CPU time and holds memory in templates, a lambda, inlined code and a shared library.
#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <vector>

extern "C" unsigned library_spin(unsigned rounds);

void *volatile kept;
volatile unsigned sink;

namespace mesh {

inline __attribute__((always_inline)) unsigned mix(unsigned state, unsigned rounds)
{
    for (unsigned i = 0; i < rounds; i++)
        state = (state ^ (state >> 7)) * 2654435761U + i;
    return state;
}

template <typename T> struct Grid {
    std::vector<T> cells = std::vector<T>(20000);

    __attribute__((noinline)) void relax()
    {
        for (T &cell : cells)
            cell = mix(cell + 1, 40);
    }

    __attribute__((noinline)) void order()
    {
        std::sort(cells.begin(), cells.end(), [](T a, T b) { return a > b; });
    }
};

__attribute__((noinline)) void hoard(int megabytes)
{
    while (megabytes--)
        kept = std::malloc(1 << 20);
}

} // namespace mesh

int main()
{
    mesh::hoard(48);
    mesh::Grid<unsigned> grid;
    // Each part runs for a set CPU time, so that each gets samples on any machine.
    for (clock_t end = clock() + CLOCKS_PER_SEC / 4; clock() < end;) {
        grid.relax();
        grid.order();
    }
    for (clock_t end = clock() + CLOCKS_PER_SEC / 6; clock() < end;)
        sink = library_spin(1000000);
}
