// A plugin for QEMU that counts the instructions that a program runs. At its exit it prints a line to stderr for each
// translated block: the address, and how many instructions were run there.
//
// Debian's QEMU has no header for plugins, so the few functions that this needs are declared here.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct qemu_plugin_tb;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t id, struct qemu_plugin_tb *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *, void (*)(unsigned cpu, void *), int flags, void *);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t id, void *), void *);
size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *);
uint64_t qemu_plugin_tb_vaddr(const struct qemu_plugin_tb *);
uint64_t qemu_plugin_start_code(void);

// The version of the interface in QEMU 7.
int qemu_plugin_version = 1;

struct block {
    uint64_t address, length, runs;
    struct block *next;
};

// QEMU translates under a lock, so the list needs none.
static struct block *blocks;

static void on_run(unsigned cpu, void *block) {
    (void)cpu;
    ((struct block *)block)->runs++;
}

static void on_translation(uint64_t id, struct qemu_plugin_tb *tb) {
    (void)id;
    struct block *block = malloc(sizeof *block);
    *block = (struct block){qemu_plugin_tb_vaddr(tb) - qemu_plugin_start_code(), qemu_plugin_tb_n_insns(tb), 0, blocks};
    blocks = block;
    qemu_plugin_register_vcpu_tb_exec_cb(tb, on_run, 0, block);
}

static void on_exit_of_program(uint64_t id, void *unused) {
    (void)id, (void)unused;
    for (struct block *block = blocks; block; block = block->next) {
        fprintf(stderr, "%" PRIx64 " %" PRIu64 "\n", block->address, block->length * block->runs);
    }
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
    (void)info, (void)argc, (void)argv;
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    qemu_plugin_register_atexit_cb(id, on_exit_of_program, NULL);
    return 0;
}
