// SPDX-License-Identifier: MIT

#include "tsr_player.h"

#include <err.h>
#include <stdlib.h>

void
tsr_player_open(struct tsr_player *player, const char *name)
{
   *player = (struct tsr_player){.name = name, .gpu = tsr_host_open(name)};
   if (!player->gpu || !(player->space = tsr_host_space_create(player->gpu)))
      exit(TSR_EXIT_INPUT);
}

void
tsr_player_open_like(struct tsr_player *player, const struct tsr_player *like)
{
   tsr_player_open(player, like->name);
   tsr_host_write(player->gpu, TSR_REG_STALL_LIMIT, tsr_host_read(like->gpu, TSR_REG_STALL_LIMIT));
   tsr_host_write(player->gpu, TSR_REG_JOB_LIMIT, tsr_host_read(like->gpu, TSR_REG_JOB_LIMIT));
}

void *
tsr_player_export(const struct tsr_player *player, const char *name)
{
   void *function = tsr_host_export(player->gpu, name);

   if (!function)
      errx(TSR_EXIT_INPUT, "the library of the %s has no %s()", player->name, name);
   return function;
}

static void
drop_buffer(struct tsr_player *player, struct tsr_player_buffer **link)
{
   struct tsr_player_buffer *buffer = *link;

   tsr_host_unmap(player->space, buffer->address, buffer->memory.size);
   tsr_host_free(player->gpu, &buffer->memory);
   *link = buffer->next;
   free(buffer);
}

void
tsr_player_close(struct tsr_player *player)
{
   while (player->buffers)
      drop_buffer(player, &player->buffers);
   tsr_host_space_destroy(player->space);
   tsr_host_close(player->gpu);
}

static void
add_buffer(struct tsr_player *player, const struct tsr_capture_step *step)
{
   const unsigned access = tsr_host_bo_access(step->value);

   for (struct tsr_player_buffer **link = &player->buffers; *link;) {
      if (tsr_ranges_overlap((*link)->address, (*link)->memory.size, step->address, step->size))
         drop_buffer(player, link);
      else
         link = &(*link)->next;
   }

   struct tsr_player_buffer *buffer = calloc(1, sizeof(*buffer));

   if (!buffer || !tsr_host_alloc(player->gpu, step->size, &buffer->memory) ||
       !tsr_host_map(player->space, step->address, &buffer->memory, access))
      errx(TSR_EXIT_INPUT, "no room for the buffer of %u bytes at 0x%08x", step->size,
           step->address);

   buffer->address = step->address;
   buffer->flags = step->value;
   buffer->next = player->buffers;
   player->buffers = buffer;
}

void
tsr_player_apply(struct tsr_player *player, const struct tsr_capture_step *step)
{
   if (step->type == TSR_CAPTURE_BUFFER)
      add_buffer(player, step);
   else if (step->type == TSR_CAPTURE_DATA)
      memcpy(tsr_player_memory(player, step->address, step->size), step->data, step->size);
}

struct tsr_player_buffer *
tsr_player_find(const struct tsr_player *player, uint32_t address)
{
   struct tsr_player_buffer *buffer = player->buffers;

   while (buffer && address - buffer->address >= buffer->memory.size)
      buffer = buffer->next;
   return buffer;
}

void *
tsr_player_memory(const struct tsr_player *player, uint32_t address, uint32_t size)
{
   const struct tsr_player_buffer *buffer = tsr_player_find(player, address);

   if (!buffer || !tsr_range_holds(buffer->address, buffer->memory.size, address, size))
      return NULL;
   return (uint8_t *)buffer->memory.bytes + (address - buffer->address);
}
