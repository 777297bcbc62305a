#include "runner/emulator/records/traffic.h"

void sites_number(struct program *program)
{
    for (uint32_t i = 0; i < program->module->function_count; i++) {
        struct function *function = program->functions[i];

        if (!function || !function->instructions)
            continue;
        for (uint32_t j = 0; j <= function->instruction_count; j++)
            function->instructions[j].site = program->site_count++;
    }
}

static uint64_t larger(uint64_t left, uint64_t right)
{
    return left > right ? left : right;
}

void sites_move(struct site *totals, struct site *sites, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        totals[i].run_change += sites[i].run_change;
        totals[i].idle_change += sites[i].idle_change;
        totals[i].sectors_requested += sites[i].sectors_requested;
        totals[i].sectors_needed += sites[i].sectors_needed;
        totals[i].bytes += sites[i].bytes;
        totals[i].passes += sites[i].passes;
        totals[i].shared_passes += sites[i].shared_passes;
        totals[i].bank_conflicts += sites[i].bank_conflicts;
        totals[i].l2_sectors += sites[i].l2_sectors;
        totals[i].l2_requests += sites[i].l2_requests;
        totals[i].region = larger(totals[i].region, sites[i].region);
        totals[i].merged_passes += sites[i].merged_passes;
        totals[i].phases |= sites[i].phases;
        sites[i] = (struct site){0};
    }
}

void block_times_add(struct block_times *times, const struct part_time *total,
                     const struct part_time *longest, uint32_t part_count)
{
    for (uint32_t part = 0; part < part_count; part++) {
        struct part_time *sum = &times->total[part];
        struct part_time *most = &times->longest[part];

        sum->issue += total[part].issue;
        sum->cycles += total[part].cycles;
        sum->waits += total[part].waits;
        sum->rounds += total[part].rounds;

        most->issue = larger(most->issue, longest[part].issue);
        most->cycles = larger(most->cycles, longest[part].cycles);
        most->waits = larger(most->waits, longest[part].waits);
        most->rounds = larger(most->rounds, longest[part].rounds);
    }
}
