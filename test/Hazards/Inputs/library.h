// Stands for a library, whose bodies the tool does not parse.
#pragma GCC system_header
namespace rows {
template <template <class> class Step, class T> void shifted(T *p) { Step<T>::run(p + 129); }
template <class Config> void staged(float *p) { Config::Stage::run(p + 129); }
template <class T, class F> void section(char *blob, F use) { use(reinterpret_cast<T *>(blob + 4)); }
template <class T> struct Traits;
template <class T> void applied(T *p) { Traits<T>::apply(p + 129); }
template <class T> struct Pick;
template <class T> void picked(T *p) { Pick<T>::type::go(p + 129); }
template <class T> struct Runner {
  static void go(T *p);
};
template <class T> void ran(T *p) { Runner<T>::go(p + 129); }
} // namespace rows
