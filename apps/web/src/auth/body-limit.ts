/** Above the largest task that the API takes. Next hands a route only this much of a body, and silently drops the rest. */
export const MAX_BODY_BYTES = 24 * 2 ** 20
