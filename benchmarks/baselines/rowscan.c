// Yardstick for the search: a plain row-by-row backtracker for framed puzzles.
// stdin: "width height", then "top right bottom left" per tile; colour 0 is the frame,
// tiles all differ, at most 64 of them. Prints the count, nodes and CPU seconds.
//   cc -O3 -march=native rowscan.c -o rowscan && ./rowscan < ../../docs/examples/framed-7x7.txt
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

typedef struct { uint8_t tile, right, bottom, present; } Face;
static Face faces[4][32][32][64];  // [on right rim + 2 * on bottom rim][top][left]
static int width, height, rim[64], above[128];
static uint64_t count, nodes;

static void extend(int cell, int left, uint64_t used) {
  if (cell == width * height) { count++; return; }
  for (const Face *f = faces[rim[cell]][above[cell]][left]; f->present; f++) {
    if (used >> f->tile & 1) continue;
    nodes++;
    above[cell + width] = f->bottom;
    extend(cell + 1, f->right, used | 1ull << f->tile);
  }
}

int main(void) {
  if (scanf("%d %d", &width, &height) != 2 || width * height > 64) return 2;
  for (int i = 0; i < width * height; i++) {
    int e[8];
    if (scanf("%d %d %d %d", e, e + 1, e + 2, e + 3) != 4) return 2;
    memcpy(e + 4, e, 4 * sizeof *e);
    rim[i] = (i % width == width - 1) + 2 * (i / width == height - 1);
    for (int *t = e; t < e + 4; t++) {
      if (t > e && !memcmp(t, e, 4 * sizeof *e)) break;
      Face *f = faces[!t[1] + 2 * !t[2]][t[0]][t[3]];
      while (f->present) f++;
      *f = (Face){i, t[1], t[2], 1};
    }
  }
  extend(0, 0, 0);
  printf("%llu %llu %.2f\n", (unsigned long long)count, (unsigned long long)nodes, (double)clock() / CLOCKS_PER_SEC);
}
