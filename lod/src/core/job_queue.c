#include "core/job_queue.h"

static void fill(void *context, uint32_t index) {
    (void)index;
    lod_order *order = context;
    order->status = order->make(order->source, order->key, order->allocator, &order->mesh);
}

bool lod_orders_place(lod_orders *orders, lod_order order) {
    lod_order *placed = &orders->ring[(orders->first + orders->count) % LOD_MAX_ORDERS];
    *placed = order;
    placed->ticket = orders->worker.start(orders->worker.user, fill, placed);
    orders->count += placed->ticket != 0;
    return placed->ticket != 0;
}

bool lod_orders_take(lod_orders *orders, bool wait, lod_order *done) {
    const lod_order *oldest = &orders->ring[orders->first];
    if (!orders->count || !orders->worker.is_done(orders->worker.user, oldest->ticket, wait))
        return false;
    *done = *oldest;
    orders->first = (orders->first + 1) % LOD_MAX_ORDERS;
    orders->count--;
    return true;
}
