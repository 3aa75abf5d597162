// Another build adds a field to a record, or changes how one is laid out. What is
// stored there must still be what the code wrote.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --wide=named -checks=cuda-vectorize-widen

#include "harness.h"
#include <type_traits>

#ifdef OTHER
#define PACKED __attribute__((packed))
#define WATCHED volatile
#define AXES 3
#else
#define PACKED
#define WATCHED
#define AXES 2
#endif

struct Cell {
  float value;
#ifdef OTHER
  float gradient;
#endif
};
__global__ void onlyField(Cell *cells) {
  for (int k = 0; k < 4; ++k)
    cells[4 * threadIdx.x + k].value = k;
}
static __global__ void onlyFieldWidened(Cell *cells, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    cells[i].value = i;
}

struct Vector {
  float x, y;
#ifdef OTHER
  float z;
#endif
};
struct Particle {
  Vector place, speed;
};
__global__ void wholeMembers(Particle *particles, const Vector *given) {
  const Vector first = given[0];
  particles[threadIdx.x].place = first;
  particles[threadIdx.x].speed = first;
}

class Mass {
  float value;
#ifdef OTHER
  float gradient;
#endif
public:
  __device__ void set(float to) { value = to; }
};
struct Body {
  Mass mass;
  float x, y, z;
};
__global__ void privatePart(Body *bodies) {
  Body &own = bodies[threadIdx.x];
  own.mass.set(1);
  own.x = 2;
  own.y = 3;
  own.z = 4;
}

struct Hit {
  int x, y, z;
  unsigned w
#ifdef OTHER
      : 24, flags : 8
#endif
      ;
};
struct PACKED Tagged {
#ifdef OTHER
  char tag;
#endif
  int x, y, z, w;
};
struct Counted {
  int x, y, z, w;
#ifdef OTHER
  int uses;
#endif
};
__global__ void bitField(Hit *hits) {
  const int i = threadIdx.x;
  hits[i].x = hits[i].y = hits[i].z = 1;
  hits[i].w = i;
}
__global__ void packed(Tagged *tagged) {
  const int i = threadIdx.x;
  tagged[i].x = 1;
  tagged[i].y = 2;
  tagged[i].z = 3;
  tagged[i].w = 4;
}

struct Wide {
  int x, y, z, w;
};
struct Slim {
  int x : 8, y : 8, z : 8, w : 8;
};
#ifdef OTHER
typedef Slim Chosen;
#else
typedef Wide Chosen;
#endif
struct Watched {
  WATCHED int x, y, z, w;
};
__global__ void replaced(Chosen *chosen, Watched *watched) {
  const int i = threadIdx.x;
  chosen[i].x = 1;
  chosen[i].y = 2;
  chosen[i].z = 3;
  chosen[i].w = 4;
  watched[i].x += 1;
  watched[i].y += 2;
  watched[i].z += 3;
  watched[i].w += 4;
}

template <class T> struct Flat {
  T x, y;
};
template <class T> struct Solid {
  T x, y, z;
};
template <int Axes> using Point = std::conditional_t<Axes == 2, Flat<float>, Solid<float>>;
template <int Axes> __global__ void aliased(Point<Axes> *points) {
  for (int k = 0; k < 2; ++k) {
    points[2 * threadIdx.x + k].x = 1;
    points[2 * threadIdx.x + k].y = 2;
  }
}

// Numbers that the code names are the same in every build.
__global__ void named(Counted *counted) {
  const int i = threadIdx.x;
  counted[i].x = 1;
  counted[i].y = 2;
  counted[i].z = 3;
  counted[i].w = 4;
}

int main() {
  onlyField<<<1, 8>>>(buffer<Cell>(32));
  onlyFieldWidened<<<8, 32>>>(buffer<Cell>(256), opaque(256));
  wholeMembers<<<1, 8>>>(buffer<Particle>(8), buffer<Vector>(1));
  privatePart<<<1, 8>>>(buffer<Body>(8));
  bitField<<<1, 8>>>(buffer<Hit>(8));
  packed<<<1, 8>>>(buffer<Tagged>(8));
  replaced<<<1, 8>>>(buffer<Chosen>(8), buffer<Watched>(8));
  aliased<AXES><<<1, 8>>>(buffer<Point<AXES>>(16));
  checkpoint("hazards");
  named<<<1, 8>>>(buffer<Counted>(8));
  checkpoint("named");
  return finish();
}
