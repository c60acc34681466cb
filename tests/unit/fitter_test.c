// Fitting on imagined devices, whose times follow from a formula.
#include "unit.h"

#include "sweep/fitter.h"
#include "sweep/workload.h"

enum { LAUNCH_NS = 5000 };

typedef struct {
    int64_t units, reported_units;
    int64_t group_ns; // of one work-group on one unit
    double gb_per_s;
    bool quick;
} imagined;

typedef struct {
    point ran;
    int64_t ns, longest_ns;
} fitted;

static void plan_arithmetic(plan *out) {
    plan_items(out, 8192 * out->device->compute_units);
}

static void plan_read(plan *out) {
    plan_shape(out, 1, false);
    plan_room_to_grow(out, 4 * GIB);
}

static const variant VARIANTS[] = {{.name = "only", .axes = SHAPE_AXES}, {0}};
static const benchmark ARITHMETIC = {.variants = VARIANTS, .plan = plan_arithmetic};
static const benchmark READ = {.variants = VARIANTS, .plan = plan_read};

static int64_t time_of(const imagined *d, const plan *run) {
    const int64_t waves = (run->p.global / run->p.local + d->units - 1) / d->units;
    return LAUNCH_NS + (run->bytes_moved > 0 ? (int64_t)((double)run->bytes_moved / d->gb_per_s)
                                             : waves * d->group_ns);
}

static fitted fit_on(imagined d, const benchmark *b, axis_set given) {
    const device_info device = {.type = DEVICE_GPU,
                                .memory_bytes = 80 * GIB,
                                .max_buffer_bytes = 20 * GIB,
                                .max_local = 1024,
                                .compute_units = d.reported_units,
                                .address_bits = 64};
    point p = point_empty();
    p.variant = 0;
    p.defaults = ~given;
    p.local = 256;
    if (b == &READ) {
        p.size = device_large_bytes(&device, d.quick);
        p.width = 4;
        p.unroll = 1;
    }
    plan planned = plan_of(b, &device, d.quick, &p);
    fitted found = {0};
    for (fitter f = fitter_open(&planned, (fitting){0});;) {
        plan run = plan_fit(&planned, f.fit);
        assert_string_equal(text_string(&run.skip), "");
        found.ran = run.p;
        found.ns = time_of(&d, &run);
        found.longest_ns = MAX(found.longest_ns, found.ns);
        plan_free(&run);
        if (f.fit.settled || !fitter_observe(&f, found.ns)) {
            break;
        }
    }
    plan_free(&planned);
    return found;
}

static double share_of_peak(imagined d, fitted found) {
    return (double)found.ran.global / 256 * (double)d.group_ns / (double)d.units / (double)found.ns;
}

static void a_fast_device_nears_its_peak_whatever_units_it_reports(void **state) {
    (void)state;
    for (int64_t units = 1; units <= 304; units++) {
        const int64_t reports[] = {units, 1, 9999};
        for (size_t i = 0; i < COUNT_OF(reports); i++) {
            const imagined d = {.units = units,
                                .reported_units = reports[i],
                                .group_ns = (30 + (int64_t)draw(400)) * MICROSECOND};
            const fitted found = fit_on(d, &ARITHMETIC, 0);
            assert_true(share_of_peak(d, found) > 0.975);
            assert_in_range(found.longest_ns, MILLISECOND, 50 * MILLISECOND);
        }
    }
}

static void a_slow_device_is_filled_and_never_kept_busy_for_long(void **state) {
    (void)state;
    for (int64_t group_ms = 1; group_ms < 100; group_ms++) {
        const int64_t reports[] = {4, 1, 9999};
        for (size_t i = 0; i < COUNT_OF(reports); i++) {
            const imagined d = {
                .units = 4, .reported_units = reports[i], .group_ns = group_ms * MILLISECOND};
            const fitted found = fit_on(d, &ARITHMETIC, 0);
            assert_true(share_of_peak(d, found) > (reports[i] == 9999 ? 0.6 : 0.99));
            assert_in_range(found.longest_ns, 0,
                            group_ms < 25 ? LONGEST_RUN_NS : 2 * LONGEST_RUN_NS);
        }
    }
}

static int64_t size_on(double gb_per_s, bool quick, axis_set given) {
    return fit_on((imagined){.units = 1, .gb_per_s = gb_per_s, .quick = quick}, &READ, given)
        .ran.size;
}

static void a_default_size_follows_the_memorys_speed(void **state) {
    (void)state;
    assert_int_equal(size_on(3000, false, 0), GIB);
    assert_int_equal(size_on(2, false, 0), 128 * MIB);
    assert_int_equal(size_on(0.05, false, 0), 4 * MIB);
    assert_int_equal(size_on(3000, true, 0), 4 * GIB);
    assert_int_equal(size_on(100, true, 0), 256 * MIB);
    assert_int_equal(size_on(2, false, HAS(AXIS_SIZE)), GIB);
    assert_int_equal(size_on(3000, true, HAS(AXIS_SIZE)), 256 * MIB);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fast_device_nears_its_peak_whatever_units_it_reports),
        cmocka_unit_test(a_slow_device_is_filled_and_never_kept_busy_for_long),
        cmocka_unit_test(a_default_size_follows_the_memorys_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
