void main() {
#ifdef ALPHA_MASK
    masked_base_color();
#endif
}
