#include "measure/sensors.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "os/os.h"

static void name_link(readings *out, unsigned generation, unsigned lanes) {
    if (generation > 0 && lanes > 0) {
        snprintf(out->link, sizeof out->link, "pcie%ux%u", generation % 100, lanes % 100);
    }
}

// ---- NVML. Its header comes only with CUDA, so the few parts in use are declared here.

enum { NVML_CLOCK_SM = 1, NVML_TEMPERATURE_GPU = 0, NVML_POWER_INSTANT = 186 };
enum { POWER_CAP = 0x4, HARDWARE_SLOWDOWN = 0x8, THERMAL = 0x20 | 0x40, POWER_BRAKE = 0x80 };

typedef void *nvml_card;

typedef struct {
    uint32_t id, scope;
    int64_t timestamp_us, latency_us;
    uint32_t type, status;
    union {
        uint32_t narrow;
        uint64_t wide;
    } value;
} nvml_field;

// Calls the function with these parameter types, and is true if it exists and succeeded.
#define NVML(name, types, ...)                                                                     \
    (nvml_function(name) && ((int(*) types)nvml_function(name))(__VA_ARGS__) == 0)

static os_function nvml_function(const char *name) {
    return os_nvml_function(name);
}

static const char *pci_address(const device_info *device) {
    return strncmp(device->bus, "pci-", 4) == 0 ? device->bus + 4 : NULL;
}

// NULL for another vendor's device, whose run must not wake a laptop's sleeping card.
static nvml_card nvml_card_of(const device_info *device) {
    static bool tried;
    static bool ready;
    if (device->compute_capability == 0 || !pci_address(device)) {
        return NULL;
    }
    ready = tried ? ready : NVML("nvmlInitWithFlags", (unsigned), 0);
    tried = true;
    nvml_card card = NULL;
    return ready && NVML("nvmlDeviceGetHandleByPciBusId_v2", (const char *, nvml_card *),
                         pci_address(device), &card)
               ? card
               : NULL;
}

static uint32_t nvml_number(nvml_card card, const char *name) {
    unsigned value = 0;
    return NVML(name, (nvml_card, unsigned *), card, &value) ? value : 0;
}

static uint32_t nvml_number_of(nvml_card card, const char *name, int which) {
    unsigned value = 0;
    return NVML(name, (nvml_card, int, unsigned *), card, which, &value) ? value : 0;
}

static readings read_nvml(nvml_card card) {
    // On newer cards the plain query is the mean of the last second.
    nvml_field power = {.id = NVML_POWER_INSTANT};
    const bool is_instant =
        NVML("nvmlDeviceGetFieldValues", (nvml_card, int, nvml_field *), card, 1, &power) &&
        power.status == 0;
    unsigned long long reasons = 0;
    const bool has_reasons = NVML("nvmlDeviceGetCurrentClocksThrottleReasons",
                                  (nvml_card, unsigned long long *), card, &reasons);
    readings read = {
        .clock_mhz = nvml_number_of(card, "nvmlDeviceGetClockInfo", NVML_CLOCK_SM),
        .power_mw = is_instant ? power.value.narrow : nvml_number(card, "nvmlDeviceGetPowerUsage"),
        .temperature_c = nvml_number_of(card, "nvmlDeviceGetTemperature", NVML_TEMPERATURE_GPU),
        .at_limit =
            has_reasons && (reasons & (POWER_CAP | HARDWARE_SLOWDOWN | THERMAL | POWER_BRAKE)),
    };
    name_link(&read, nvml_number(card, "nvmlDeviceGetCurrPcieLinkGeneration"),
              nvml_number(card, "nvmlDeviceGetCurrPcieLinkWidth"));
    return read;
}

// ---- Linux's files

// The number that the file starts with. 0 if there is none, or none that a sensor would give.
static double file_number(const text *folder, const char *name) {
    text path = {0};
    text_printf(&path, "%s/%s", text_string(folder), name);
    FILE *const file = fopen(text_string(&path), "r");
    text_free(&path);
    char line[64];
    const double number = file && fgets(line, sizeof line, file) ? strtod(line, NULL) : 0;
    if (file) {
        fclose(file);
    }
    return number > 0 && number < 1e12 ? number : 0;
}

static bool nears(double value, double limit) {
    return limit > 0 && value >= 0.98 * limit;
}

// The files count in hertz, microwatts and thousandths of a degree.
static void read_hwmon(const text *folder, readings *out) {
    const double present_uw = file_number(folder, "power1_input");
    const double power_uw = present_uw > 0 ? present_uw : file_number(folder, "power1_average");
    const double edge_mc = file_number(folder, "temp1_input");
    out->clock_mhz = (uint32_t)round(file_number(folder, "freq1_input") / 1e6);
    out->power_mw = (uint32_t)round(power_uw / 1e3);
    out->temperature_c = (uint32_t)round(edge_mc / 1e3);
    // AMD's second sensor is on the chip's hottest spot, which reaches its limit first.
    out->at_limit = nears(power_uw, file_number(folder, "power1_cap")) ||
                    nears(edge_mc, file_number(folder, "temp1_crit")) ||
                    nears(file_number(folder, "temp2_input"), file_number(folder, "temp2_crit"));
}

// The slowest link between the device and the processor. A card may have a switch of its own,
// behind which the link is always at its best.
static void read_link(const char *device_folder, readings *out) {
    static const double GIGATRANSFERS[] = {2.5, 5, 8, 16, 32, 64, 128};
    enum { MOST_LANES = 32, MOST_HOPS = 16 };
    text folder = {0};
    text_add(&folder, device_folder);
    double slowest = INFINITY;
    for (int hop = 0; hop < MOST_HOPS; hop++, text_add(&folder, "/..")) {
        const double rate = file_number(&folder, "current_link_speed");
        const double lanes = file_number(&folder, "current_link_width");
        if (rate == 0 || lanes == 0 || lanes > MOST_LANES) {
            break;
        }
        for (uint32_t i = 0; i < COUNT_OF(GIGATRANSFERS); i++) {
            if (rate == GIGATRANSFERS[i] && rate * lanes < slowest) {
                slowest = rate * lanes;
                name_link(out, i + 1, (unsigned)lanes);
            }
        }
    }
    text_free(&folder);
}

readings sensors_read_folder(const char *folder) {
    readings read = {0};
    text path = {0};
    string_list names = {0};
    text_printf(&path, "%s/hwmon", folder);
    os_list_folder(text_string(&path), &names);
    for (size_t i = 0; i < names.count; i++) {
        if (strncmp(names.items[i], "hwmon", 5) == 0) {
            text_printf(&path, "/%s", names.items[i]);
            read_hwmon(&path, &read);
            break;
        }
    }
    read_link(folder, &read);
    string_list_free(&names);
    text_free(&path);
    return read;
}

// ---- Either

void sensors_prepare(const device_info *device) {
    nvml_card_of(device);
}

readings sensors_read(const device_info *device) {
    nvml_card card = nvml_card_of(device);
    if (card || !pci_address(device)) {
        return card ? read_nvml(card) : (readings){0};
    }
    char folder[64];
    snprintf(folder, sizeof folder, "/sys/bus/pci/devices/%s", pci_address(device));
    return sensors_read_folder(folder);
}

bool sensors_show_throttling(const readings *read, const device_info *device) {
    return read->at_limit && read->clock_mhz > 0 &&
           !nears(read->clock_mhz, (double)device->clock_mhz);
}
