// What the random numbers of a C++ generator are rewritten to. See generator/rewrite/engines.rs.
//
// This goes in front of a source that has been preprocessed, so it can include nothing. It keeps to
// C++11. Its functions are inlined so that they take up none of the calls that make a site.

extern "C" {
__int128 crosscheck_draw(__int128 low, __int128 high, unsigned long long state, int lean);
unsigned long long crosscheck_raw(unsigned long long low, unsigned long long high,
                                  unsigned long long state);
unsigned long long crosscheck_seed(unsigned long long seed);
int crosscheck_rand(__int128 modulus, __int128 offset);
void crosscheck_whole();
extern int crosscheck_has_fractions;
}

namespace crosscheck {

// A fingerprint of the engine's state. Taking it advances the engine.
template <class Real>
unsigned long long state_of(Real &engine) {
    unsigned long long first = engine();
    return first * 0x9e3779b97f4a7c15 + engine();
}

// The real engine runs beside the draws, so that seeds and copies behave as they would.
template <class Real>
struct Engine : Real {
    using result_type = typename Real::result_type;

    Engine() {}
    explicit Engine(result_type value) : Real(crosscheck_seed(value)) {}
    template <class Sequence, class = decltype(&Sequence::size)>
    explicit Engine(Sequence &sequence) : Real(sequence) {}

    using Real::seed;
    void seed(result_type value) { Real::seed(crosscheck_seed(value)); }

    [[gnu::always_inline]] result_type operator()() {
        return crosscheck_raw(Real::min(), Real::max(), state_of(*this));
    }
};

template <class Real>
unsigned long long state_of(Engine<Real> &engine) {
    return state_of(static_cast<Real &>(engine));
}

struct Device {
    using result_type = unsigned;

    Device() {}
    template <class Name>
    explicit Device(const Name &) {}

    static constexpr unsigned min() { return 0; }
    static constexpr unsigned max() { return ~0U; }
    double entropy() const { return 32; }
    [[gnu::always_inline]] unsigned operator()() { return crosscheck_raw(min(), max(), 0); }
};

inline unsigned long long state_of(Device &) { return 0; }

template <class Int = int>
struct UniformInt {
    using result_type = Int;
    using param_type = UniformInt;

    explicit UniformInt(Int low = 0)
        : low(low), high(Int(~0ULL >> (64 - 8 * sizeof(Int) + (Int(-1) < 0)))) {}
    UniformInt(Int low, Int high) : low(low), high(high) {}

    Int a() const { return low; }
    Int b() const { return high; }
    Int min() const { return low; }
    Int max() const { return high; }
    void reset() {}
    UniformInt param() const { return *this; }
    void param(const UniformInt &bounds) { *this = bounds; }

    template <class Source>
    [[gnu::always_inline]] Int operator()(Source &source, const UniformInt &bounds) const {
        return Int(crosscheck_draw(bounds.low, bounds.high, state_of(source), 0));
    }

    template <class Source>
    [[gnu::always_inline]] Int operator()(Source &source) const {
        return (*this)(source, *this);
    }

   private:
    Int low, high;
};

// What is added to a remainder only counts if it is an integer.
template <class Int>
auto offset(const Int &value, int) -> decltype(static_cast<long long>(value % 2)) {
    return static_cast<long long>(value);
}

template <class Other>
long long offset(const Other &, ...) {
    return 0;
}

// `source() % modulus`, as one draw with the bounds that it has once `offset` is added.
template <class Source, class Int>
[[gnu::always_inline]] inline auto remainder(Source &source, Int modulus, __int128 offset)
    -> decltype(source() % modulus) {
    __int128 count = modulus, range = Source::max() - Source::min();
    if (count <= 0 || count > range) return source() % modulus;
    return crosscheck_draw(offset, offset + count - 1, state_of(source), 0) - offset;
}

}  // namespace crosscheck

namespace std {

// Lets a call find `std::iter_swap`, which is not declared yet.
template <class Iterator>
struct crosscheck_place {
    Iterator at;
    auto operator*() -> decltype(*at) { return *at; }
};

// The simplest shuffle changes nothing.
template <class Iterator, class Draw>
[[gnu::always_inline]] inline void crosscheck_shuffle(Iterator first, Iterator last, Draw up_to) {
    for (long place = 1; place < last - first; place++) {
        using Place = crosscheck_place<Iterator>;
        iter_swap(Place{first + place}, Place{first + (place - long(up_to(place)))});
    }
}

// More specialized than the library's `shuffle`, so overload resolution picks these two.
template <class Iterator, class Real>
void shuffle(Iterator first, Iterator last, crosscheck::Engine<Real> &engine) {
    crosscheck_shuffle(first, last,
                       [&](long most) { return crosscheck_draw(0, most, state_of(engine), 0); });
}

template <class Iterator, class Real>
void shuffle(Iterator first, Iterator last, crosscheck::Engine<Real> &&engine) {
    std::shuffle(first, last, engine);
}

template <class Iterator>
void crosscheck_random_shuffle(Iterator first, Iterator last) {
    crosscheck_shuffle(first, last, [](long most) { return crosscheck_rand(most + 1, 0); });
}

}  // namespace std
